#include "source/camera_mode.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include "base/fail.hpp"

namespace edgelight {
namespace {

constexpr double smooth_rate = 30;
constexpr double rate_tolerance = 0.1;  // 29.97 counts as 30.
constexpr std::size_t full_hd = Size{1920, 1080}.area();

// Compared item by item; more is better.
auto merit(const CameraMode& mode) {
  const bool fits = mode.size.area() <= full_hd;
  const auto area = static_cast<double>(mode.size.area());
  return std::tuple(std::min(mode.rate, smooth_rate - rate_tolerance), fits, fits ? area : -area,
                    -static_cast<int>(mode.format), -std::abs(mode.rate - smooth_rate));
}

}  // namespace

std::string to_text(const CameraMode& mode) {
  return fmt::format("{}x{} {} {:.4g} fps", mode.size.width, mode.size.height, name_of(mode.format),
                     mode.rate);
}

CameraMode choose_mode(std::span<const CameraMode> modes, const ModeWish& wish) {
  if (modes.empty()) fail("the camera has no format that edgelight reads");
  std::vector<CameraMode> fitting;
  std::ranges::copy_if(modes, std::back_inserter(fitting), [&](const CameraMode& mode) {
    return mode.format == wish.format.value_or(mode.format) &&
           mode.size == wish.size.value_or(mode.size) &&
           std::abs(mode.rate - wish.rate.value_or(mode.rate)) <= rate_tolerance;
  });
  if (fitting.empty()) fail("the camera has no such mode; `edgelight info` lists those it has");
  return *std::ranges::max_element(fitting, {}, merit);
}

}  // namespace edgelight
