#pragma once

#include <optional>

#include "image/shared_image.hpp"
#include "source/ffmpeg/libav.hpp"

namespace edgelight::libav {

/// Converts between FFmpeg's frames and edgelight's pictures, by each frame's own range and matrix.
class Scaler {
 public:
  /// In full range: gray if the frame is, and RGBA otherwise.
  SharedImage to_image(const AVFrame& frame, std::optional<Size> scaled_to = std::nullopt);
  /// Fills the top left `part` of a frame.
  void to_frame(ImageView image, AVFrame& frame, Size part);

 private:
  struct Side {
    AVPixelFormat format = AV_PIX_FMT_NONE;
    Size size;
    bool full_range = true;
    AVColorSpace matrix = AVCOL_SPC_UNSPECIFIED;
    bool operator==(const Side&) const = default;
  };
  static Side side_of(const AVFrame& frame);
  SwsContext* context(const Side& from, const Side& to);

  Owned<SwsContext, sws_freeContext> context_;
  Side from_;
  Side to_;
};

}  // namespace edgelight::libav
