#pragma once

#include <cstdint>
#include <span>

#include "edgelight/image.hpp"

namespace edgelight {

/// Copies pixels to `out`, whose rows are `stride` bytes apart. `format` is rgba or the view's own.
void copy_pixels(ImageView view, PixelFormat format, std::span<std::uint8_t> out,
                 std::size_t stride);

/// A copy with unpadded rows. `format` is rgba or the view's own.
Image converted(ImageView view, PixelFormat format);

/// Whether both have the same size and the same colours, whatever their formats.
bool same_pixels(ImageView a, ImageView b);

}  // namespace edgelight
