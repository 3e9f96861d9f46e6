#pragma once

#include <functional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "compute/devices.hpp"
#include "edgelight/image.hpp"
#include "edgelight/options.hpp"
#include "filter/declaration.hpp"

namespace edgelight {

/// Thrown in place of a long wait, as for the compiler. `run` is for another thread, and nothing
/// else may use the engine meanwhile. Whatever threw gets further when it is called again.
struct PrepareFirst {
  std::function<void()> run;
};

namespace user {
struct Kernel;
}

/// A user's kernel, as it is about to run.
struct KernelJob {
  std::shared_ptr<const user::Kernel> kernel;
  Parameters parameters;
  Size size;
  cl::Device device;
};

/// Tries drivers, devices, paths and users' kernels where a crash or a hang cannot take the program
/// down. That needs a child process, which a library must not start; so this base class finds
/// nothing wrong. A verdict is why something cannot be used, or else an empty text. For any thread.
class Trials {
 public:
  Trials() = default;
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  virtual ~Trials() = default;

  /// Comes before any call of OpenCL. Returns a line for each driver that will not be loaded.
  virtual std::vector<std::string> screen_drivers() { return {}; }
  virtual std::vector<cl::Device> devices(std::string_view wanted) { return find_devices(wanted); }
  /// May take seconds.
  std::string verdict_on(const cl::Device& device, bool is_last) {
    const std::string lack = lack_of(device);
    return lack.empty() ? try_device(device, is_last) : lack;
  }
  /// For the current GL context. May throw PrepareFirst.
  virtual std::string verdict_on_path(Path /*path*/, std::span<const cl::Device> /*devices*/) {
    return "";
  }
  /// Compiles it, and runs it once. May take seconds, unless it is stopped. Throws FilterFault.
  /// For one thread at a time.
  virtual void try_kernel(const KernelJob& /*job*/, const std::stop_token& /*stop*/) {}

  static Trials& none() {
    static Trials trusting;
    return trusting;
  }

 private:
  virtual std::string try_device(const cl::Device& /*device*/, bool /*is_last*/) { return ""; }
};

}  // namespace edgelight
