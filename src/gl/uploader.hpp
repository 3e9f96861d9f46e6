#pragma once

#include <optional>

#include "gl/context.hpp"
#include "gl/pixel_buffer.hpp"

namespace edgelight::gl {

/// Brings frames from host memory into a texture.
class Uploader {
 public:
  /// `texture` has the view's size, and is rgba or of the view's format. The view is free again
  /// when this returns.
  void upload(ImageView view, const Texture& texture);

 private:
  void upload_in_bands(ImageView view, const Texture& texture);

  // A software renderer would only copy a second time.
  bool staged_ = PixelBuffer::supported() && !is_software();
  std::optional<PixelBuffer> staging_;
};

}  // namespace edgelight::gl
