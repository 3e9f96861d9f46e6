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

Surface::Surface(const Queue& queue, PixelFormat format, Size size)
    : format_(format), size_(size), pitch_(pitch_of(format, size.width)) {
  memory_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, bytes());
}

Surface::Surface(cl::Memory image, PixelFormat format, Size size)
    : memory_(std::move(image)), is_image_(true), format_(format), size_(size) {}

std::optional<Surface> Surface::borrow(const Queue& queue, ImageView pixels, cl_mem_flags access) {
  const std::uint8_t* first = pixels.row(0).data();
  const std::span<const std::uint8_t> last = pixels.row(pixels.size().height - 1);
  const std::size_t alignment = channels_of(pixels.format()) == 4 ? 4 : 1;
  if ((reinterpret_cast<std::uintptr_t>(first) | pixels.stride()) % alignment != 0 ||
      pixels.stride() > CL_INT_MAX)
    return std::nullopt;
  Surface surface;
  surface.memory_ = cl::Buffer(queue.context, CL_MEM_USE_HOST_PTR | access,
                               last.data() + last.size() - first, const_cast<std::uint8_t*>(first));
  surface.format_ = pixels.format();
  surface.size_ = pixels.size();
  surface.pitch_ = pixels.stride();
  return surface;
}

void Surface::give_back(const Queue& queue) const {
  void* mapped = queue.commands.enqueueMapBuffer(buffer(), CL_FALSE, CL_MAP_READ, 0,
                                                 memory_.getInfo<CL_MEM_SIZE>());
  queue.commands.enqueueUnmapMemObject(memory_, mapped);
  queue.commands.finish();
}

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
  queue.commands.enqueueWriteBufferRect(buffer(), CL_TRUE, origin, origin, region_of(pixels),
                                        pitch(), 0, pixels.stride(), 0, pixels.row(0).data());
}

void Surface::write(const Queue& queue, std::span<const std::uint8_t> padded) const {
  queue.commands.enqueueWriteBuffer(buffer(), CL_TRUE, 0, bytes(), padded.data());
}

void Surface::read(const Queue& queue, std::span<std::uint8_t> padded) const {
  queue.commands.enqueueReadBuffer(buffer(), CL_TRUE, 0, bytes(), padded.data());
}

void Surface::read(const Queue& queue, Image& image) const {
  queue.commands.enqueueReadBufferRect(buffer(), CL_TRUE, origin, origin, region_of(image.view()),
                                       pitch(), 0, image.stride(), 0, image.bytes().data());
}

Image Surface::read(const Queue& queue) const {
  Image image(format_, size_);
  read(queue, image);
  return image;
}

}  // namespace edgelight
