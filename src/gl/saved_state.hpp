#pragma once

#include <array>

#include "gl/object.hpp"

namespace edgelight::gl {

/// Puts every piece of state that edgelight sets or depends on to OpenGL's default, and brings the
/// caller's back at the end of its life.
class SavedState {
 public:
  SavedState();
  SavedState(const SavedState&) = delete;
  SavedState& operator=(const SavedState&) = delete;
  ~SavedState();

 private:
  // Depth and stencil tests pass by themselves where there is no such buffer.
  static constexpr std::array<GLenum, 14> switches{
      GL_CULL_FACE,          GL_DITHER,         GL_COLOR_LOGIC_OP, GL_FRAMEBUFFER_SRGB,
      GL_RASTERIZER_DISCARD, GL_SCISSOR_TEST,   GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE1,
      GL_CLIP_DISTANCE2,     GL_CLIP_DISTANCE3, GL_CLIP_DISTANCE4, GL_CLIP_DISTANCE5,
      GL_CLIP_DISTANCE6,     GL_CLIP_DISTANCE7};
  static constexpr std::array<GLenum, 8> pixel_stores{
      GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH,   GL_PACK_SKIP_PIXELS,   GL_PACK_SKIP_ROWS,
      GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS};

  std::array<GLboolean, switches.size()> switched_on_{};
  std::array<GLint, pixel_stores.size()> stored_{};
  std::array<GLint, 4> viewport_{};
  std::array<GLint, 2> polygon_mode_{};
  std::array<GLboolean, 4> colour_mask_{};
  GLboolean blends_ = glIsEnabledi(GL_BLEND, 0);
  GLint texture_unit_ = integer(GL_ACTIVE_TEXTURE);
  GLint texture_ = 0;
  GLint sampler_ = 0;
  GLint pack_buffer_ = integer(GL_PIXEL_PACK_BUFFER_BINDING);
  GLint unpack_buffer_ = integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
  GLint read_framebuffer_ = integer(GL_READ_FRAMEBUFFER_BINDING);
  GLint draw_framebuffer_ = integer(GL_DRAW_FRAMEBUFFER_BINDING);
  GLint program_ = integer(GL_CURRENT_PROGRAM);
  GLint vertex_array_ = integer(GL_VERTEX_ARRAY_BINDING);
};

}  // namespace edgelight::gl
