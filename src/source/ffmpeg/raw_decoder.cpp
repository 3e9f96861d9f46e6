#include <algorithm>

#include "source/ffmpeg/scaler.hpp"
#include "source/video.hpp"

namespace edgelight {

std::function<SharedImage(std::span<const std::uint8_t>)> raw_decoder(const CaptureFormat& format) {
  // In the order of CameraFormat.
  constexpr std::array formats{AV_PIX_FMT_YUYV422, AV_PIX_FMT_UYVY422, AV_PIX_FMT_NV12,
                               AV_PIX_FMT_YUV420P, AV_PIX_FMT_RGB24,   AV_PIX_FMT_BGR24,
                               AV_PIX_FMT_NONE,    AV_PIX_FMT_GRAY8};
  const AVPixelFormat layout = formats.at(static_cast<std::size_t>(format.mode.format));
  require_video();
  const std::shared_ptr<AVFrame> frame = libav::Picture(libav::allocated(av_frame_alloc()));
  frame->format = layout;
  frame->width = format.mode.size.width;
  frame->height = format.mode.size.height;
  frame->color_range = format.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  frame->colorspace = format.bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT470BG;
  // The other planes are padded in proportion to the first.
  av_image_fill_linesizes(frame->linesize, layout, frame->width);
  const int tight = frame->linesize[0];
  for (int& stride : frame->linesize)
    stride = stride * std::max(static_cast<int>(format.stride), tight) / tight;

  return [frame, layout,
          scaler = std::make_shared<libav::Scaler>()](std::span<const std::uint8_t> bytes) {
    auto* first = const_cast<std::uint8_t*>(bytes.data());  // It is only read.
    const int needed =
        av_image_fill_pointers(frame->data, layout, frame->height, first, frame->linesize);
    if (needed < 0 || bytes.size() < static_cast<std::size_t>(needed)) fail("the frame is short");
    return scaler->to_image(*frame);
  };
}

}  // namespace edgelight
