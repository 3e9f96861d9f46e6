#include "image/encode.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <string_view>

#include "base/fail.hpp"
#include "base/owned.hpp"
#include "image/convert.hpp"
#include "image/edge_deflate.hpp"

namespace edgelight {
namespace {

void append_number(Bytes& out, std::uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) out.push_back(value >> shift);
}

void append_chunk(Bytes& out, std::string_view name, std::span<const std::uint8_t> data) {
  append_number(out, data.size());
  const std::size_t start = out.size();
  out.insert(out.end(), name.begin(), name.end());
  out.insert(out.end(), data.begin(), data.end());
  append_number(out, libdeflate_crc32(0, &out[start], out.size() - start));
}

// Each row behind its filter's number. Differences to the left suit colour, but not the sparse
// stages.
Bytes filtered_rows(ImageView image) {
  const std::size_t step = channels_of(image.format());
  Bytes rows;
  rows.reserve((image.row(0).size() + 1) * image.size().height);
  for (int y = 0; y < image.size().height; ++y) {
    const std::span<const std::uint8_t> row = image.row(y);
    rows.push_back(step > 1 ? 1 : 0);
    const auto out = rows.insert(rows.end(), row.begin(), row.end());
    if (step > 1) {
      std::transform(row.begin() + static_cast<int>(step), row.end(), row.begin(),
                     out + static_cast<int>(step), std::minus());
    }
  }
  return rows;
}

Bytes deflated(const Bytes& rows) {
  const Owned<libdeflate_compressor, libdeflate_free_compressor> compressor(
      libdeflate_alloc_compressor(1));
  if (!compressor) throw std::bad_alloc();
  Bytes packed(libdeflate_zlib_compress_bound(compressor.get(), rows.size()));
  packed.resize(libdeflate_zlib_compress(compressor.get(), rows.data(), rows.size(), packed.data(),
                                         packed.size()));
  return packed;
}

bool uses_alpha(ImageView image) {
  for (int y = 0; channels_of(image.format()) == 4 && y < image.size().height; ++y) {
    const std::span<const std::uint8_t> row = image.row(y);
    for (std::size_t at = 3; at < row.size(); at += 4) {
      if (row[at] != 255) return true;
    }
  }
  return false;
}

Image as_rgb(ImageView image) {
  const Image rgba = converted(image, PixelFormat::rgba);
  Image rgb(PixelFormat::rgb, image.size());
  const std::uint8_t* in = rgba.bytes().data();
  std::uint8_t* out = rgb.bytes().data();
  for (std::size_t i = 0; i < image.size().area(); ++i) std::copy_n(in + 4 * i, 3, out + 3 * i);
  return rgb;
}

Bytes encode_pnm(ImageView image) {
  const std::string header =
      fmt::format("P{}\n{} {}\n255\n", image.format() == PixelFormat::gray ? 5 : 6,
                  image.size().width, image.size().height);
  Bytes file(header.begin(), header.end());
  for (int y = 0; y < image.size().height; ++y)
    file.insert(file.end(), image.row(y).begin(), image.row(y).end());
  return file;
}

}  // namespace

Bytes encode_png(ImageView image) {
  // The special coder's header alone is larger than a small picture's whole stream.
  constexpr std::size_t small = 1 << 16;
  std::optional<Bytes> packed =
      image.size().area() > small ? deflate_edge_map(image) : std::nullopt;
  if (!packed) packed = deflated(filtered_rows(image));

  Bytes header;
  append_number(header, image.size().width);
  append_number(header, image.size().height);
  const std::uint8_t colour_type = image.format() == PixelFormat::gray  ? 0
                                   : image.format() == PixelFormat::rgb ? 2
                                                                        : 6;
  header.insert(header.end(), {8, colour_type, 0, 0, 0});

  Bytes file{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", *packed);
  append_chunk(file, "IEND", {});
  return file;
}

bool can_save_as(const fs::path& path) {
  const std::string ending = ending_of(path);
  return is_standard_stream(path) || ending == ".png" || ending == ".pgm" || ending == ".ppm";
}

void save_image(ImageView image, const fs::path& path, IfExists if_exists) {
  if (!can_save_as(path)) fail("{}: pictures are saved as .png, .pgm or .ppm", path.string());
  const std::string ending = ending_of(path);
  const bool is_pnm = ending == ".pgm" || ending == ".ppm";
  const bool gray = image.format() == PixelFormat::gray;
  const bool transparent = uses_alpha(image);
  if (ending == ".pgm" && !gray)
    fail("{}: .pgm cannot hold colour; use .png or .ppm", path.string());
  if (is_pnm && transparent) fail("{}: only .png can hold transparency", path.string());

  const auto encode = is_pnm ? encode_pnm : encode_png;
  write_file(
      path,
      transparent || (gray && ending != ".ppm") ? encode(image) : encode(as_rgb(image).view()),
      if_exists);
}

}  // namespace edgelight
