// The best copy: the GPU moves pixels to and from mapped buffers by itself, and a colour source is
// made gray before it travels.

#include "base/fail.hpp"
#include "gl/pass.hpp"
#include "gl/pixel_buffer.hpp"
#include "interop/transport.hpp"

namespace edgelight {
namespace {

using Direction = gl::PixelBuffer::Direction;

struct BufferLink : Link {
  BufferLink(PixelFormat format, Size size, Access access)
      : Link({format, size}),
        buffer(access == Access::kernels_read ? Direction::from_texture : Direction::to_texture,
               Surface::pitch_of(format, size.width) * size.height) {}
  gl::PixelBuffer buffer;
  std::optional<gl::Texture> gray;
};

class Pbo : public Transport {
 public:
  using Transport::Transport;

  std::unique_ptr<Link> make_link(PixelFormat format, Size size, Access access) override {
    auto link = std::make_unique<BufferLink>(format, size, access);
    if (access == Access::kernels_write) link->surface = Surface(queue(), format, size);
    return link;
  }

  void hand_over(const Cargo& cargo) override {
    auto& source = dynamic_cast<BufferLink&>(cargo.source);
    const gl::Texture& texture = smallest_form(source, cargo.gray_only);
    source.surface.fit(queue(), texture.format(), texture.size());
    source.buffer.copy_from(texture, source.surface.pitch());
    source.surface.write(queue(), source.buffer.memory());
  }

  void hand_back(const Cargo& cargo) override {
    for (Link* link : cargo.targets) {
      auto& target = dynamic_cast<BufferLink&>(*link);
      target.surface.read(queue(), target.buffer.memory());
      target.buffer.copy_to(target.texture, target.surface.pitch(), 0,
                            target.texture.size().height);
    }
  }

 private:
  const gl::Texture& smallest_form(BufferLink& source, std::optional<Gray> gray) const {
    const gl::Texture& whole = source.texture;
    if (!gray || whole.format() == PixelFormat::gray) return whole;
    if (!source.gray) source.gray.emplace(PixelFormat::gray, whole.size());
    gray_pass_.draw(whole.id(), source.gray->id(), whole.size(),
                    gray_weights(*gray, whole.format()));
    return *source.gray;
  }

  gl::GrayPass gray_pass_;
};

}  // namespace

std::unique_ptr<Transport> make_pbo(std::span<const cl::Device> devices) {
  if (!gl::PixelBuffer::supported()) fail("the OpenGL driver lacks GL_ARB_buffer_storage");
  return std::make_unique<Pbo>(Queue(devices.front()));
}

}  // namespace edgelight
