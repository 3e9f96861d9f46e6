#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "compute/devices.hpp"
#include "compute/geometry.hpp"
#include "compute/surface.hpp"
#include "edgelight/settings.hpp"

namespace edgelight {

enum class KernelName {
  classify,
  link,
  paint,
  smooth,
  draw_stage,
  count_magnitudes,
  inspect,
  copy_source
};

/// What a kernel is compiled for. Thresholds, sigma and the gray formula are not among it, so
/// changing them never calls the compiler.
struct Variant {
  Variant(const Settings& settings, const Surface& source);

  struct Memory {
    int channels = 0;  ///< 0 if the kernel has no such argument.
    bool is_image = false;
  };
  int aperture;
  bool l2;
  int channels;  ///< 3 for Canny in colour, otherwise 1.
  Memory source;
  Memory target;

  Variant writing(const Surface& surface) const;
  using Key = std::tuple<int, bool, int, int, bool, int, bool>;
  Key key() const {
    return {aperture,       l2, channels, source.channels, source.is_image, target.channels,
            target.is_image};
  }
};

inline constexpr int histogram_bins = 1024;

/// Compiles each kernel when it is first launched, and launches it. Nothing here blocks.
class Kernels {
 public:
  Kernels(Queue queue, const Limits& limits) : queue_(std::move(queue)), limits_(limits) {}

  const Queue& queue() const { return queue_; }
  Traversal traversal() const { return limits_.traversal; }
  Geometry geometry(const Variant& variant) const {
    return {limits_, variant.aperture, variant.channels};
  }

  /// Launches `grid` work-groups of a block kernel, or `grid` work-items of any other.
  template <class... Args>
  void launch(KernelName name, const Variant& variant, Size grid, const Args&... args) {
    Compiled& compiled = get(name, variant);
    cl_uint index = 0;
    (compiled.kernel.setArg(index++, args), ...);
    enqueue(compiled, grid);
  }

  /// Collects an event for each launch while it lives.
  class Recording {
   public:
    explicit Recording(Kernels& kernels) : kernels_(kernels) { kernels.events_ = &launches_; }
    Recording(const Recording&) = delete;
    Recording& operator=(const Recording&) = delete;
    ~Recording() { kernels_.events_ = nullptr; }
    const std::vector<cl::Event>& launches() const { return launches_; }

   private:
    Kernels& kernels_;
    std::vector<cl::Event> launches_;
  };

  /// How many variants have been needed so far.
  std::size_t compiled_count() const { return compiled_.size(); }

 private:
  struct Compiled {
    cl::Kernel kernel;
    std::size_t group_size;
    bool by_block;
  };
  Compiled& get(KernelName name, const Variant& variant);
  void enqueue(const Compiled& compiled, Size grid);

  Queue queue_;
  Limits limits_;
  std::map<std::pair<KernelName, Variant::Key>, Compiled> compiled_;
  std::vector<cl::Event>* events_ = nullptr;
};

inline cl_int2 as_int2(Size size) { return {{size.width, size.height}}; }
inline cl_int pitch_of(const Surface& surface) { return static_cast<cl_int>(surface.pitch()); }

/// A buffer that only ever grows, so that a stream of frames allocates nothing.
class GrowingBuffer {
 public:
  const cl::Buffer& at_least(const Queue& queue, std::size_t bytes);
  const cl::Buffer& get() const { return buffer_; }
  std::size_t bytes() const { return bytes_; }

 private:
  cl::Buffer buffer_;
  std::size_t bytes_ = 0;
};

}  // namespace edgelight
