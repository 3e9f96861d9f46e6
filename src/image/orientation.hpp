#pragma once

#include <cstdint>
#include <span>

#include "edgelight/image.hpp"

namespace edgelight {

/// What has to be done to stored pixels to stand them upright. The values are EXIF's.
enum class Orientation {
  upright = 1,
  mirror,
  half_turn,
  flip,
  transpose,
  turn_clockwise,
  transverse,
  turn_anticlockwise,
};

/// Upright for a number that is no orientation.
Orientation orientation_from(int exif_value);
/// Takes EXIF data with or without its "Exif" prefix. Upright if it is broken or says nothing.
Orientation exif_orientation(std::span<const std::uint8_t> exif);

Image stood_upright(Image image, Orientation orientation);

}  // namespace edgelight
