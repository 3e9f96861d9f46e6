#include "edgelight/edgelight.hpp"

#include "base/fail.hpp"
#include "gl/pass.hpp"
#include "gl/saved_state.hpp"
#include "interop/bridge.hpp"

namespace edgelight {
namespace {

/// Callers should not need OpenCL's headers to catch what goes wrong.
template <class Work>
auto as_error(const Work& work) {
  try {
    return work();
  } catch (const cl::Error& error) {
    throw Error(describe(error));
  }
}

struct CallersTexture {
  explicit CallersTexture(GLuint id) : id(id) {
    if (glIsTexture(id) == GL_FALSE) fail("{} is not the name of a texture", id);
    glBindTexture(GL_TEXTURE_2D, id);
    gl::check("binding a texture that has to be a GL_TEXTURE_2D");
    const auto property = [](GLenum name) {
      GLint value = 0;
      glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, name, &value);
      return value;
    };
    if (property(GL_TEXTURE_RED_TYPE) != GL_UNSIGNED_NORMALIZED ||
        property(GL_TEXTURE_RED_SIZE) != 8) {
      fail("texture {} does not hold 8-bit colour", id);
    }
    size = {property(GL_TEXTURE_WIDTH), property(GL_TEXTURE_HEIGHT)};
    format = property(GL_TEXTURE_GREEN_SIZE) == 0 ? PixelFormat::gray : PixelFormat::rgba;
  }
  GLuint id;
  Size size;
  PixelFormat format;
};

}  // namespace

struct ImageEdges::State : Pipeline {
  using Pipeline::Pipeline;
};

ImageEdges::ImageEdges(const Options& options)
    : state_(as_error(
          [&] { return std::make_unique<State>(Queue(find_devices(options.device).front())); })) {}
ImageEdges::ImageEdges(ImageEdges&&) noexcept = default;
ImageEdges& ImageEdges::operator=(ImageEdges&&) noexcept = default;
ImageEdges::~ImageEdges() = default;

Image ImageEdges::detect(ImageView image, const Settings& settings) {
  return as_error([&] { return state_->run(image, settings); });
}

struct TextureEdges::State {
  explicit State(const Options& options) : bridge(options) {}

  // A copy from a framebuffer takes the stored bytes, whatever the texture's filters and swizzles.
  void copy(const CallersTexture& from, const gl::Texture& to) const {
    gl::attach(GL_READ_FRAMEBUFFER, reader, from.id);
    glBindTexture(GL_TEXTURE_2D, to.id());
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, from.size.width, from.size.height);
    gl::attach(GL_READ_FRAMEBUFFER, reader, 0);
  }

  void fill(const CallersTexture& from, Route& route) const {
    const gl::Texture& source = route.prepare_source(from.format, from.size);
    if (source.format() == from.format) return copy(from, source);
    const gl::Texture gray(from.format, from.size);  // This path cannot carry R8.
    copy(from, gray);
    gray_pass.draw(gray.id(), source.id(), from.size);
  }

  Bridge bridge;
  gl::Framebuffer reader;
  gl::GrayPass gray_pass;
};

TextureEdges::TextureEdges(const Options& options) {
  gl::load();
  const gl::SavedState callers_state;
  state_ = as_error([&] { return std::make_unique<State>(options); });
}
TextureEdges::TextureEdges(TextureEdges&&) noexcept = default;
TextureEdges& TextureEdges::operator=(TextureEdges&&) noexcept = default;
TextureEdges::~TextureEdges() = default;

void TextureEdges::detect(unsigned source, unsigned target, const Settings& settings) {
  gl::clear_errors();
  const gl::SavedState callers_state;
  const CallersTexture from(source);
  const CallersTexture to(target);
  if (from.size != to.size) fail("the source and the target texture differ in size");
  state_->bridge.set_source(
      from.size, [state = state_.get(), from](Route& route) { state->fill(from, route); });
  state_->bridge.run({settings});
  state_->gray_pass.draw(state_->bridge.route().result(Stage::edges).id(), target, to.size);
}

Path TextureEdges::path() const { return state_->bridge.route().path(); }

}  // namespace edgelight
