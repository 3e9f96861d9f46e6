// stb_image decodes the pixels. It looks at neither checksums nor EXIF, so the chunks are walked here.

#include <libdeflate.h>

#include <string_view>

#include "base/fail.hpp"
#include "image/codecs.hpp"

namespace edgelight {
namespace {

std::uint32_t big_endian(FileBytes bytes) {
  return std::uint32_t{bytes[0]} << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

}  // namespace

Decoded decode_png(FileBytes file) {
  constexpr std::size_t signature = 8;
  constexpr std::size_t framing = 12;  // Length, name and checksum.
  Orientation orientation = Orientation::upright;
  std::string_view name;
  for (std::size_t at = signature; name != "IEND";) {
    if (file.size() < at + framing) throw Error(cut_off);
    const FileBytes chunk = file.subspan(at);
    const std::size_t length = big_endian(chunk);
    if (chunk.size() - framing < length) throw Error(cut_off);
    name = {reinterpret_cast<const char*>(&chunk[4]), 4};
    const FileBytes data = chunk.subspan(8, length);
    const bool critical = name[0] < 'a';
    if (critical && libdeflate_crc32(0, name.data(), 4 + length) != big_endian(chunk.subspan(8 + length))) {
      fail("it is damaged (a checksum is wrong)");
    }
    if (name == "IHDR" && length >= 8) checked_size(big_endian(data), big_endian(data.subspan(4)));
    if (name == "eXIf") orientation = exif_orientation(data);
    at += framing + length;
  }
  return {decode_with_stb(file).image, orientation};
}

}  // namespace edgelight
