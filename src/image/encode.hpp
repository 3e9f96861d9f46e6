#pragma once

#include "base/files.hpp"
#include "edgelight/image.hpp"

namespace edgelight {

/// Whether save_image() takes this name: .png, .pgm, .ppm, or standard output, which gets a PNG.
bool can_save_as(const fs::path& path);

/// Writes the format that the name says, whole or not at all. Alpha is kept only if it is used.
/// Throws Error with the name and the cause.
void save_image(ImageView image, const fs::path& path, IfExists if_exists);

/// 8 bits a channel. `image` is gray, rgb or rgba.
Bytes encode_png(ImageView image);

}  // namespace edgelight
