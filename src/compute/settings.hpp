#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/names.hpp"
#include "edgelight/image.hpp"
#include "edgelight/settings.hpp"

// Settings as the kernels need them, by OpenCV's rules.

namespace edgelight {

template <>
inline constexpr auto names<Norm> = std::array{"l1", "l2"};
template <>
inline constexpr auto names<Gray> = std::array{"bt601", "bt709", "average", "none"};

/// A step on the way to the edges.
enum class Stage {
  source,
  gray,
  blur,
  magnitude,   ///< The gradient's length, divided by aperture_gain(), up to 255.
  direction,   ///< The gradient's angle in 256ths of a turn, clockwise from the right.
  thin,        ///< The magnitude where it survives suppression.
  candidates,  ///< 255 where that is above the low threshold.
  strong,      ///< 255 where it is above the high one.
  edges,
};
template <>
inline constexpr auto names<Stage> = std::array{
    "source", "gray", "blur", "magnitude", "direction", "thin", "candidates", "strong", "edges"};

/// Whether Canny runs on three channels.
constexpr bool in_colour(Gray gray, PixelFormat source) {
  return gray == Gray::none && source != PixelFormat::gray;
}

/// The format that holds a stage: rgba or gray.
constexpr PixelFormat format_of(Stage stage, Gray gray, PixelFormat source) {
  const bool colour = stage == Stage::source ? source != PixelFormat::gray
                                             : stage <= Stage::blur && in_colour(gray, source);
  return colour ? PixelFormat::rgba : PixelFormat::gray;
}

/// How much larger than at aperture 3 the thresholds have to be for the same step in brightness.
constexpr int aperture_gain(int aperture) { return aperture == 3 ? 1 : aperture == 5 ? 12 : 160; }

/// What the kernels divide gradients by, to keep them within 16 bits.
constexpr int aperture_divisor(int aperture) { return aperture == 7 ? 16 : 1; }

/// Thresholds to compare the kernels' integer magnitudes with; low <= high.
struct Thresholds {
  int low;
  int high;
};
Thresholds integer_thresholds(const Settings& settings);

/// A factor for each stored channel in 32768ths, then the rounding term. Gray::none picks red.
std::array<std::uint32_t, 4> gray_weights(Gray gray, PixelFormat format);

/// One pixel's gray by those weights.
inline int gray_of(std::span<const std::uint8_t> pixel,
                   const std::array<std::uint32_t, 4>& weights) {
  if (pixel.size() == 1) return pixel[0];
  return static_cast<int>(pixel[0] * weights[0] + pixel[1] * weights[1] + pixel[2] * weights[2] +
                          weights[3]) >>
         15;
}

/// The blur's taps in 256ths, from the centre outward, without the zeros at the end.
std::vector<std::uint32_t> blur_taps(double sigma);

}  // namespace edgelight
