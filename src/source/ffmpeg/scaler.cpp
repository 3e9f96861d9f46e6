#include "source/ffmpeg/scaler.hpp"

#include <algorithm>

#include "base/arithmetic.hpp"

namespace edgelight::libav {
namespace {

// swscale works in whole vectors: it needs padded rows, or it leaves the last columns out.
constexpr int row_padding = 64;

AVPixelFormat format_of(PixelFormat format) {
  constexpr std::array formats{AV_PIX_FMT_GRAY8, AV_PIX_FMT_RGB24, AV_PIX_FMT_BGR24,
                               AV_PIX_FMT_RGBA, AV_PIX_FMT_BGRA};
  return formats.at(static_cast<std::size_t>(format));
}

// swscale takes all gray for full range.
void expand_range(Image& gray) {
  for (std::uint8_t& value : gray.bytes())
    value = std::clamp(((value - 16) * 255 + 109) / 219, 0, 255);
}

}  // namespace

Scaler::Side Scaler::side_of(const AVFrame& frame) {
  const auto format = static_cast<AVPixelFormat>(frame.format);
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(format);
  const bool is_yuv = layout->nb_components >= 3 && (layout->flags & AV_PIX_FMT_FLAG_RGB) == 0;
  return {format, checked_size(frame.width, frame.height),
          frame.color_range == AVCOL_RANGE_UNSPECIFIED ? !is_yuv
                                                       : frame.color_range == AVCOL_RANGE_JPEG,
          frame.colorspace};
}

SwsContext* Scaler::context(const Side& from, const Side& to) {
  if (context_ && from == from_ && to == to_) return context_.get();
  context_.reset(allocated(sws_alloc_context()));
  // The ranges decide which routine is picked, so they are set before that.
  for (const auto& [name, value] :
       std::initializer_list<std::pair<const char*, int>>{{"srcw", from.size.width},
                                                          {"srch", from.size.height},
                                                          {"src_format", from.format},
                                                          {"src_range", from.full_range},
                                                          {"dstw", to.size.width},
                                                          {"dsth", to.size.height},
                                                          {"dst_format", to.format},
                                                          {"dst_range", to.full_range},
                                                          {"sws_flags", SWS_BICUBIC}}) {
    av_opt_set_int(context_.get(), name, value, 0);
  }
  if (sws_init_context(context_.get(), nullptr, nullptr) < 0) {
    context_.reset();
    fail("cannot convert {} to {}", av_get_pix_fmt_name(from.format),
         av_get_pix_fmt_name(to.format));
  }
  constexpr int unchanged = 1 << 16;
  sws_setColorspaceDetails(context_.get(), sws_getCoefficients(from.matrix),
                           from.full_range ? 1 : 0, sws_getCoefficients(to.matrix),
                           to.full_range ? 1 : 0, 0, unchanged, unchanged);
  from_ = from;
  to_ = to;
  return context_.get();
}

SharedImage Scaler::to_image(const AVFrame& frame, std::optional<Size> scaled_to) {
  const Side from = side_of(frame);
  const PixelFormat format =
      from.format == AV_PIX_FMT_GRAY8 ? PixelFormat::gray : PixelFormat::rgba;
  Side plain = from;
  plain.full_range |= format == PixelFormat::gray;
  const Size size = scaled_to.value_or(from.size);
  Image image(format, {round_up(size.width, row_padding), size.height});
  const std::array<std::uint8_t*, 4> planes{image.bytes().data()};
  const std::array<int, 4> strides{static_cast<int>(image.stride())};
  sws_scale(context(plain, {format_of(format), size}), frame.data, frame.linesize, 0, frame.height,
            planes.data(), strides.data());
  if (format == PixelFormat::gray && !from.full_range) expand_range(image);
  return share(std::move(image), size);
}

void Scaler::to_frame(ImageView image, AVFrame& frame, Size part) {
  Side to = side_of(frame);
  to.size = part;
  const std::array<const std::uint8_t*, 4> planes{image.row(0).data()};
  const std::array<int, 4> strides{static_cast<int>(image.stride())};
  sws_scale(context({format_of(image.format()), image.size(), true, to.matrix}, to), planes.data(),
            strides.data(), 0, image.size().height, frame.data, frame.linesize);
}

}  // namespace edgelight::libav
