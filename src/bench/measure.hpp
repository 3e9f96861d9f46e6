#pragma once

#include <optional>
#include <string>

#include "interop/bridge.hpp"
#include "view/composer.hpp"

namespace edgelight {

enum class BenchJob {
  canny,    ///< Gray in device memory to edges in device memory, with no blur.
  preview,  ///< The same from RGBA, with gray and blur.
  frame,    ///< An RGBA texture to edges that are drawn.
};
template <>
inline constexpr auto names<BenchJob> = std::array{"canny", "preview", "frame"};

/// Whether a frame starts from the texture as it is, or from host memory.
enum class Input { still, upload };
template <>
inline constexpr auto names<Input> = std::array{"still", "upload"};

struct Timing {
  double median_us = 0;  ///< By the wall clock, with the wait for the result.
  double p99_us = 0;
  double device_us = 0;  ///< The kernels alone, by the device's clock.
  /// For `frame`. Each is waited for on its own, so they add up to more than the median.
  PhaseTimes phases_us{};
  std::size_t wrong_pixels = 0;
};

struct Measurement {
  std::string scene;
  Size size;
  BenchJob job = BenchJob::canny;
  Path path = Path::automatic;  ///< For `frame`, as is `input`.
  Input input = Input::still;
  std::optional<Timing> timing{};
  std::string obstacle{};  ///< Why there is no timing.
};

/// The device's time for a run's launches, which have to have finished.
double device_time_us(const std::vector<cl::Event>& launches);

/// Times `canny` or `preview`, and checks its pixels.
Timing time_kernels(Pipeline& pipeline, ImageView image, Settings settings, BenchJob job);

/// Times `frame` for one picture, and checks its pixels. Needs the GL context current.
class FrameBench {
 public:
  /// What each frame is drawn into, fitted.
  static constexpr Size screen{1280, 720};

  FrameBench(std::string scene, ImageView image, const Settings& settings, const Look& look = {});

  /// Leaves the bridge on this path and with this picture. A path that fails is no error.
  Measurement measure(Bridge& bridge, Path path, Input input);

 private:
  Timing time(Bridge& bridge, Input input);

  std::string scene_;
  SharedImage image_;
  Settings settings_;
  Look look_;
  Image expected_;
  Composer composer_;
  gl::Texture screen_{PixelFormat::rgba, screen};
  gl::Framebuffer framebuffer_;
};

}  // namespace edgelight
