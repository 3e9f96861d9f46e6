#include "compute/surface.hpp"

#include "base/arithmetic.hpp"
#include "compute/geometry.hpp"

namespace edgelight {
namespace {

constexpr cl::array<cl::size_type, 3> origin{0, 0, 0};

cl::array<cl::size_type, 3> region_of(ImageView pixels) {
  return {pixels.row(0).size(), static_cast<cl::size_type>(pixels.size().height), 1};
}

}  // namespace

Surface::Surface(const Queue& queue, PixelFormat format, Size size) : format_(format), size_(size) {
  memory_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, bytes());
}

Surface::Surface(const cl::Memory& image, PixelFormat format, Size size)
    : memory_(image), is_image_(true), format_(format), size_(size) {}

std::size_t Surface::pitch_of(PixelFormat format, int width) {
  return static_cast<std::size_t>(round_up(width, Geometry::tile_width)) * channels_of(format);
}

void Surface::fit(const Queue& queue, PixelFormat format, Size size) {
  if (format == format_ && size == size_) return;
  *this = Surface();  // The old buffer goes first: both may not fit.
  *this = Surface(queue, format, size);
}

void Surface::write(const Queue& queue, ImageView pixels) {
  fit(queue, pixels.format(), pixels.size());
  queue.commands.enqueueWriteBufferRect(buffer(), CL_TRUE, origin, origin, region_of(pixels), pitch(),
                                        0, pixels.stride(), 0, pixels.row(0).data());
}

void Surface::write(const Queue& queue, std::span<const std::uint8_t> padded) const {
  queue.commands.enqueueWriteBuffer(buffer(), CL_TRUE, 0, bytes(), padded.data());
}

void Surface::read(const Queue& queue, std::span<std::uint8_t> padded) const {
  queue.commands.enqueueReadBuffer(buffer(), CL_TRUE, 0, bytes(), padded.data());
}

Image Surface::read(const Queue& queue) const {
  Image image(format_, size_);
  queue.commands.enqueueReadBufferRect(buffer(), CL_TRUE, origin, origin, region_of(image.view()),
                                       pitch(), 0, image.stride(), 0, image.bytes().data());
  return image;
}

}  // namespace edgelight
