#pragma once

#include <functional>

#include "filter/filter.hpp"
#include "filter/user/kernel.hpp"

namespace edgelight::user {

/// What the compiler is given.
std::string program_text(const Kernel& kernel);

/// Throws FilterFault with the compiler's log, or NotBuilt.
cl::Kernel build(const Kernel& kernel, Kernels& kernels);

/// A kernel that has been built. `kernel` has to outlive it.
class Launcher {
 public:
  /// Throws as build() does.
  Launcher(const Kernel& kernel, Kernels& kernels)
      : kernel_(kernel), kernels_(kernels), handle_(build(kernel, kernels)) {}

  /// Starts a work-item for each pixel. `pixels_for` gives the images and the buffers.
  void enqueue(Size size, const Moment& moment, const Parameters& parameters,
               const std::function<Surface(const Binding&)>& pixels_for);

 private:
  void enqueue_grid(Size size);

  const Kernel& kernel_;
  Kernels& kernels_;
  cl::Kernel handle_;
  cl::Sampler sampler_;
};

}  // namespace edgelight::user
