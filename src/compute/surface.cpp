#include "compute/surface.hpp"

#include "image/frame_pool.hpp"

namespace edgelight {

Surface::Surface(const Queue& queue, PixelFormat format, Size size)
    : format_(format), size_(size), pitch_(row_stride(format, size.width)) {
  memory_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, bytes());
}

Surface::Surface(cl::Memory image, PixelFormat format, Size size)
    : memory_(std::move(image)), is_image_(true), format_(format), size_(size) {}

Surface::Surface(cl::Buffer buffer, PixelFormat format, Size size, std::size_t pitch)
    : memory_(std::move(buffer)), format_(format), size_(size), pitch_(pitch) {}

Surface Surface::image(const Queue& queue, PixelFormat format, Size size) {
  const cl::ImageFormat layout(format == PixelFormat::gray ? CL_R : CL_RGBA, CL_UNORM_INT8);
  return {cl::Image2D(queue.context, CL_MEM_READ_WRITE, layout, size.width, size.height), format,
          size};
}

std::optional<Surface> Surface::borrow(const Queue& queue, Plane pixels, PixelFormat format,
                                       Size size, cl_mem_flags access) {
  const std::size_t alignment = channels_of(format) == 4 ? 4 : 1;
  if ((reinterpret_cast<std::uintptr_t>(pixels.data) | pixels.stride) % alignment != 0 ||
      pixels.stride > CL_INT_MAX)
    return std::nullopt;
  Surface surface;
  surface.format_ = format;
  surface.size_ = size;
  surface.pitch_ = pixels.stride;
  surface.memory_ = cl::Buffer(queue.context, CL_MEM_USE_HOST_PTR | access,
                               surface.extent(size.height), pixels.data);
  return surface;
}

void Surface::give_back(const Queue& queue) const {
  void* mapped =
      queue.commands.enqueueMapBuffer(buffer(), CL_FALSE, CL_MAP_READ, 0, extent(size_.height));
  queue.commands.enqueueUnmapMemObject(memory_, mapped);
}

void Surface::fit(const Queue& queue, PixelFormat format, Size size) {
  if (format == format_ && size == size_) return;
  const std::size_t pitch = row_stride(format, size.width);
  const std::size_t room = memory_() != nullptr ? memory_.getInfo<CL_MEM_SIZE>() : 0;
  if (pitch * size.height > room || pitch * size.height < room / 16) {
    *this = Surface();  // The old buffer goes first: both may not fit.
    *this = Surface(queue, format, size);
  }
  format_ = format;
  size_ = size;
  pitch_ = pitch;
}

void Surface::write(const Queue& queue, Plane from, int top, int rows) const {
  if (is_image_) {
    queue.commands.enqueueWriteImage(as_image(), CL_FALSE,
                                     Triple{0, static_cast<cl::size_type>(top), 0},
                                     region_of({size_.width, rows}), from.stride, 0, from.row(top));
    return;
  }
  if (from.stride == pitch_) {
    queue.commands.enqueueWriteBuffer(buffer(), CL_FALSE, top * pitch_, extent(rows),
                                      from.row(top));
    return;
  }
  queue.commands.enqueueWriteBufferRect(buffer(), CL_FALSE,
                                        Triple{0, static_cast<cl::size_type>(top), 0}, Triple{},
                                        Triple{row_bytes(), static_cast<cl::size_type>(rows), 1},
                                        pitch_, 0, from.stride, 0, from.row(top));
}

void Surface::read(const Queue& queue, Plane to) const {
  if (is_image_) {
    queue.commands.enqueueReadImage(as_image(), CL_FALSE, Triple{}, region_of(size_), to.stride, 0,
                                    to.data);
    return;
  }
  if (to.stride == pitch_) {
    queue.commands.enqueueReadBuffer(buffer(), CL_FALSE, 0, extent(size_.height), to.data);
    return;
  }
  queue.commands.enqueueReadBufferRect(
      buffer(), CL_FALSE, Triple{}, Triple{},
      Triple{row_bytes(), static_cast<cl::size_type>(size_.height), 1}, pitch_, 0, to.stride, 0,
      to.data);
}

Image Surface::read(const Queue& queue) const {
  Image image(format_, size_);
  read(queue, {image.bytes().data(), image.stride()});
  queue.commands.finish();
  return image;
}

const cl::Buffer& GrowingBuffer::at_least(const Queue& queue, std::size_t bytes) {
  if (bytes > bytes_) {
    *this = {};  // The old buffer goes first: both may not fit.
    buffer_ = cl::Buffer(queue.context, CL_MEM_READ_WRITE, bytes);
    bytes_ = bytes;
  }
  return buffer_;
}

}  // namespace edgelight
