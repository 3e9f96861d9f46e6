#include "image/convert.hpp"

#include <algorithm>

namespace edgelight {
namespace {

template <PixelFormat From>
void row_to_rgba(std::span<const std::uint8_t> row, std::uint8_t* __restrict out) {
  constexpr std::size_t step = channels_of(From);
  constexpr std::size_t green = step == 1 ? 0 : 1;
  constexpr std::size_t red = is_bgr(From) ? 2 : 0;
  for (std::size_t x = 0; x < row.size() / step; ++x) {
    const std::uint8_t* in = &row[x * step];
    out[4 * x] = in[red];
    out[4 * x + 1] = in[green];
    out[4 * x + 2] = in[2 * green - red];
    out[4 * x + 3] = step == 4 ? in[step - 1] : 255;
  }
}

void copy_row(std::span<const std::uint8_t> row, PixelFormat from, PixelFormat to,
              std::uint8_t* out) {
  using enum PixelFormat;
  if (from == to) {
    std::ranges::copy(row, out);
  } else if (from == gray) {
    row_to_rgba<gray>(row, out);
  } else if (from == rgb) {
    row_to_rgba<rgb>(row, out);
  } else if (from == bgr) {
    row_to_rgba<bgr>(row, out);
  } else {
    row_to_rgba<bgra>(row, out);
  }
}

}  // namespace

void copy_pixels(ImageView view, PixelFormat format, std::span<std::uint8_t> out,
                 std::size_t stride) {
  for (int y = 0; y < view.size().height; ++y)
    copy_row(view.row(y), view.format(), format, &out[y * stride]);
}

Image converted(ImageView view, PixelFormat format) {
  Image image(format, view.size());
  copy_pixels(view, format, image.bytes(), image.stride());
  return image;
}

bool same_pixels(ImageView a, ImageView b) {
  const PixelFormat common = a.format() == b.format() ? a.format() : PixelFormat::rgba;
  return a.size() == b.size() &&
         std::ranges::equal(converted(a, common).bytes(), converted(b, common).bytes());
}

}  // namespace edgelight
