#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "gl/texture.hpp"

namespace edgelight::gl {

/// Host memory that the GPU copies to or from on its own: a pixel buffer that stays mapped.
class PixelBuffer {
 public:
  enum class Direction { to_texture, from_texture };

  static bool supported() { return GLAD_GL_ARB_buffer_storage != 0; }
  PixelBuffer(Direction direction, std::size_t bytes);

  std::size_t size() const { return memory_.size(); }
  /// Waits for the copies that have been started.
  std::span<std::uint8_t> memory();

  /// Each starts a copy. Row y lies at y * stride.
  void copy_to(const Texture& texture, std::size_t stride, int top, int rows);
  void copy_from(const Texture& texture, std::size_t stride);

 private:
  void finish_copy(GLenum binding);

  struct DeleteFence {
    void operator()(GLsync fence) const { glDeleteSync(fence); }
  };
  Buffer buffer_;
  std::span<std::uint8_t> memory_;
  std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> copying_;
};

}  // namespace edgelight::gl
