#include <tiffio.h>

#include <array>
#include <bit>
#include <sstream>
#include <tiffio.hxx>

#include "base/fail.hpp"
#include "base/owned.hpp"
#include "image/codecs.hpp"

namespace edgelight {

Decoded decode_tiff(FileBytes file) {
  static_assert(std::endian::native == std::endian::little, "libtiff packs red into the low byte");
  [[maybe_unused]] static const auto silenced =
      std::pair(TIFFSetErrorHandler(nullptr), TIFFSetWarningHandler(nullptr));

  std::istringstream stream(std::string(file.begin(), file.end()));
  const Owned<TIFF, TIFFClose> tiff(TIFFStreamOpen("", &stream));
  if (!tiff) fail("{} or damaged", cut_off);
  if (std::uint32_t kind = 0; TIFFGetField(tiff.get(), TIFFTAG_SUBFILETYPE, &kind) != 0 &&
                              (kind & FILETYPE_REDUCEDIMAGE) != 0) {
    fail("it starts with a thumbnail, as a camera's raw file does");
  }
  TIFFRGBAImage reader{};
  std::array<char, 1024> reason{};
  if (TIFFRGBAImageBegin(&reader, tiff.get(), 1, reason.data()) == 0) throw Error(reason.data());
  const Owned<TIFFRGBAImage, TIFFRGBAImageEnd> owner(&reader);

  // libtiff can flip but not turn, and it rounds 16-bit samples. Neither is wanted here.
  reader.req_orientation = reader.orientation;
  if (reader.Bitdepth16To8 != nullptr) {
    for (int sample = 0; sample < 1 << 16; ++sample) reader.Bitdepth16To8[sample] = sample >> 8;
  }
  Image image(PixelFormat::rgba, checked_size(reader.width, reader.height));
  if (TIFFRGBAImageGet(&reader, reinterpret_cast<std::uint32_t*>(image.bytes().data()),
                       reader.width, reader.height) == 0) {
    fail("{} or damaged", cut_off);
  }
  // It multiplies colour by alpha, but leaves gray as it is stored.
  const bool premultiplied =
      reader.photometric == PHOTOMETRIC_RGB || reader.alpha == EXTRASAMPLE_ASSOCALPHA;
  return {std::move(image), orientation_from(reader.orientation), premultiplied};
}

}  // namespace edgelight
