#include "gl/pixel_buffer.hpp"

#include "base/fail.hpp"
#include "gl/context.hpp"

namespace edgelight::gl {

PixelBuffer::PixelBuffer(Direction direction, std::size_t bytes) {
  const bool writes = direction == Direction::to_texture;
  const GLenum binding = writes ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER;
  const GLbitfield access =
      (writes ? GL_MAP_WRITE_BIT : GL_MAP_READ_BIT) | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glBindBuffer(binding, buffer_.id());
  glBufferStorage(binding, static_cast<GLsizeiptr>(bytes), nullptr, access | GL_CLIENT_STORAGE_BIT);
  void* mapped = glMapBufferRange(binding, 0, static_cast<GLsizeiptr>(bytes), access);
  glBindBuffer(binding, 0);
  check("mapping a pixel buffer");
  memory_ = {static_cast<std::uint8_t*>(mapped), bytes};
}

std::span<std::uint8_t> PixelBuffer::memory() {
  if (copying_ && glClientWaitSync(copying_.get(), GL_SYNC_FLUSH_COMMANDS_BIT,
                                   GL_TIMEOUT_IGNORED) == GL_WAIT_FAILED) {
    fail("OpenGL failed while waiting for a pixel buffer");
  }
  copying_.reset();
  return memory_;
}

void PixelBuffer::copy_to(const Texture& texture, std::size_t stride, int top, int rows) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer_.id());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
  texture.write(reinterpret_cast<const void*>(top * stride), stride, top, rows);
  finish_copy(GL_PIXEL_UNPACK_BUFFER);
}

void PixelBuffer::copy_from(const Texture& texture, std::size_t stride) {
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer_.id());
  texture.read(nullptr, stride);
  finish_copy(GL_PIXEL_PACK_BUFFER);
}

void PixelBuffer::finish_copy(GLenum binding) {
  glBindBuffer(binding, 0);
  copying_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
  glFlush();
}

}  // namespace edgelight::gl
