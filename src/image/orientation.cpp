#include "image/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/owned.hpp"

namespace edgelight {
namespace {

// Goes in bands of columns, so that a quarter turn stays within the cache.
template <std::size_t PixelBytes>
void gather(const std::uint8_t* first, std::ptrdiff_t step_x, std::ptrdiff_t step_y, Image& out) {
  constexpr int band = 64;
  for (int left = 0; left < out.size().width; left += band) {
    const int right = std::min(left + band, out.size().width);
    for (int y = 0; y < out.size().height; ++y) {
      std::uint8_t* row = out.row(y).data();
      for (int x = left; x < right; ++x)
        std::memcpy(row + x * PixelBytes, first + x * step_x + y * step_y, PixelBytes);
    }
  }
}

}  // namespace

Orientation orientation_from(int exif_value) {
  return exif_value >= 1 && exif_value <= 8 ? static_cast<Orientation>(exif_value)
                                            : Orientation::upright;
}

Orientation exif_orientation(std::span<const std::uint8_t> exif) {
  std::vector<std::uint8_t> block{'E', 'x', 'i', 'f', 0, 0};
  if (exif.size() < block.size()) return Orientation::upright;
  if (std::ranges::equal(exif.first(block.size()), block)) block.clear();
  block.insert(block.end(), exif.begin(), exif.end());
  const Owned<ExifData, exif_data_unref> data(exif_data_new_from_data(block.data(), block.size()));
  const ExifEntry* entry =
      data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2)
    return Orientation::upright;
  return orientation_from(exif_get_short(entry->data, exif_data_get_byte_order(data.get())));
}

Image stood_upright(Image image, Orientation orientation) {
  using enum Orientation;
  if (orientation == upright) return image;
  const bool from_right =
      orientation == mirror || orientation == half_turn || orientation >= transverse;
  const bool from_bottom = orientation == half_turn || orientation == flip ||
                           orientation == turn_clockwise || orientation == transverse;
  const auto [width, height] = image.size();
  const std::ptrdiff_t pixel = channels_of(image.format());
  const auto row = static_cast<std::ptrdiff_t>(image.stride());

  const std::uint8_t* first =
      image.row(from_bottom ? height - 1 : 0).data() + (from_right ? (width - 1) * pixel : 0);
  std::ptrdiff_t step_x = from_right ? -pixel : pixel;
  std::ptrdiff_t step_y = from_bottom ? -row : row;
  const bool sideways = orientation >= transpose;
  if (sideways) std::swap(step_x, step_y);
  Image out(image.format(), sideways ? Size{height, width} : image.size());
  (pixel == 1 ? gather<1> : pixel == 3 ? gather<3> : gather<4>)(first, step_x, step_y, out);
  return out;
}

}  // namespace edgelight
