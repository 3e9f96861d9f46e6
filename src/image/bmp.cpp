// stb_image reads every BMP but the run-length kind, which ImageMagick writes by default for gray
// and for few colours. Such a file is unpacked into a plain one first.

#include <algorithm>

#include "base/arithmetic.hpp"
#include "base/files.hpp"
#include "image/codecs.hpp"
#include "image/cursor.hpp"

namespace edgelight {
namespace {

// Where the header's fields lie.
constexpr std::size_t pixels_at = 10;
constexpr std::size_t header_length_at = 14;
constexpr std::size_t width_at = 18;
constexpr std::size_t height_at = 22;
constexpr std::size_t depth_at = 28;
constexpr std::size_t compression_at = 30;
constexpr std::size_t fields_end = 34;

constexpr int runs_of_bytes = 1;
constexpr int runs_of_nibbles = 2;

// After a count of 0, the next byte is one of these, or else the number of pixels that follow as
// they are.
constexpr int end_of_row = 0;
constexpr int end_of_picture = 1;
constexpr int skip = 2;

std::int32_t field(FileBytes file, std::size_t at) {
  return static_cast<std::int32_t>(file[at] | file[at + 1] << 8 | file[at + 2] << 16 |
                                   std::uint32_t{file[at + 3]} << 24);
}

void unpack(Cursor runs, bool nibbles, std::size_t stride, std::span<std::uint8_t> out) {
  for (std::size_t x = 0, y = 0; y * stride < out.size();) {
    const FileBytes code = runs.take(2);
    const bool repeats = code[0] > 0;
    if (!repeats && code[1] == end_of_picture) return;
    if (!repeats && code[1] <= skip) {
      const FileBytes by = code[1] == skip ? runs.take(2) : FileBytes();
      x = code[1] == end_of_row ? 0 : x + by[0];
      y += code[1] == end_of_row ? 1 : by[1];
      continue;
    }
    const std::size_t count = repeats ? code[0] : code[1];
    const FileBytes values =
        repeats ? code.subspan(1)
                : runs.take(round_up<std::size_t>(count, nibbles ? 4 : 2) / (nibbles ? 2 : 1));
    for (std::size_t i = 0; i < count && x < stride; ++i, ++x) {
      const std::uint8_t byte = values[repeats ? 0 : nibbles ? i / 2 : i];
      out[y * stride + x] = nibbles ? (i % 2 == 0 ? byte >> 4 : byte & 15) : byte;
    }
  }
}

}  // namespace

Decoded decode_bmp(FileBytes file) {
  const bool has_compression = file.size() >= fields_end && field(file, header_length_at) >= 40;
  const int compression = has_compression ? field(file, compression_at) : 0;
  if (compression != runs_of_bytes && compression != runs_of_nibbles) return decode_with_stb(file);

  const Size size =
      checked_size(field(file, width_at), std::abs(std::int64_t{field(file, height_at)}));
  Cursor cursor(file);
  const FileBytes header = cursor.take(std::max<std::size_t>(field(file, pixels_at), fields_end));
  const std::size_t stride = round_up(size.width, 4);
  Bytes plain(header.size() + stride * size.height);
  std::ranges::copy(header, plain.begin());
  plain[depth_at] = 8;
  plain[compression_at] = 0;
  unpack(cursor, compression == runs_of_nibbles, stride, std::span(plain).subspan(header.size()));
  return decode_with_stb(plain);
}

}  // namespace edgelight
