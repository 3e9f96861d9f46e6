#include "gl/saved_state.hpp"

namespace edgelight::gl {

SavedState::SavedState() {
  for (std::size_t i = 0; i < switches.size(); ++i) {
    switched_on_[i] = glIsEnabled(switches[i]);
    glDisable(switches[i]);
  }
  for (std::size_t i = 0; i < pixel_stores.size(); ++i) {
    const GLenum store = pixel_stores[i];
    stored_[i] = integer(store);
    glPixelStorei(store, store == GL_PACK_ALIGNMENT || store == GL_UNPACK_ALIGNMENT ? 4 : 0);
  }
  glGetIntegerv(GL_VIEWPORT, viewport_.data());
  glGetIntegerv(GL_POLYGON_MODE, polygon_mode_.data());
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glGetBooleani_v(GL_COLOR_WRITEMASK, 0, colour_mask_.data());
  glColorMaski(0, GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDisablei(GL_BLEND, 0);
  glActiveTexture(GL_TEXTURE0);
  texture_ = integer(GL_TEXTURE_BINDING_2D);
  sampler_ = integer(GL_SAMPLER_BINDING);
  glBindSampler(0, 0);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

SavedState::~SavedState() {
  for (std::size_t i = 0; i < switches.size(); ++i) {
    if (switched_on_[i] == GL_TRUE) glEnable(switches[i]);
  }
  for (std::size_t i = 0; i < pixel_stores.size(); ++i) glPixelStorei(pixel_stores[i], stored_[i]);
  glViewport(viewport_[0], viewport_[1], viewport_[2], viewport_[3]);
  glPolygonMode(GL_FRONT_AND_BACK, polygon_mode_[0]);
  glColorMaski(0, colour_mask_[0], colour_mask_[1], colour_mask_[2], colour_mask_[3]);
  if (blends_ == GL_TRUE) glEnablei(GL_BLEND, 0);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glBindSampler(0, sampler_);
  glActiveTexture(texture_unit_);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, read_framebuffer_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw_framebuffer_);
  glUseProgram(program_);
  glBindVertexArray(vertex_array_);
}

}  // namespace edgelight::gl
