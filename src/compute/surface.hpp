#pragma once

#include <cstddef>
#include <optional>

#include "compute/devices.hpp"
#include "image/frame.hpp"

namespace edgelight {

/// Pixels on an OpenCL device, with what it takes to read them right. Copies share the pixels.
class Surface {
 public:
  /// Holds nothing, and fits nothing.
  Surface() = default;
  /// A new buffer, with rows of row_stride() bytes.
  Surface(const Queue& queue, PixelFormat format, Size size);
  /// An image of normalised bytes: gray for one channel, otherwise rgba, in whatever order the
  /// driver stores it.
  Surface(cl::Memory image, PixelFormat format, Size size);

  /// A buffer with rows that may lack the padding that a GPU's built-in kernels need.
  Surface(cl::Buffer buffer, PixelFormat format, Size size, std::size_t pitch);
  /// A new image.
  static Surface image(const Queue& queue, PixelFormat format, Size size);

  /// Pixels that stay in host memory, for a device that works there and in Traversal::cpu, which
  /// needs no padding. Gives nothing if their layout is too odd even for that.
  static std::optional<Surface> borrow(const Queue& queue, Plane pixels, PixelFormat format,
                                       Size size, cl_mem_flags access);
  /// Once the queue is past this, the host may read what kernels wrote to borrowed pixels.
  void give_back(const Queue& queue) const;

  const cl::Memory& memory() const { return memory_; }
  cl::Buffer buffer() const { return cl::Buffer(memory_(), true); }
  cl::Image2D as_image() const { return cl::Image2D(memory_(), true); }
  bool is_image() const { return is_image_; }
  PixelFormat format() const { return format_; }
  Size size() const { return size_; }
  std::size_t pitch() const { return pitch_; }
  std::size_t bytes() const { return pitch() * size_.height; }

  /// Takes this format and size. Keeps its buffer if that has room, and is not far too large.
  void fit(const Queue& queue, PixelFormat format, Size size);

  /// Each only starts a copy: the host's rows are in use until the queue is past it.
  void write(const Queue& queue, Plane from, int top, int rows) const;
  void write(const Queue& queue, Plane from) const { write(queue, from, 0, size_.height); }
  void read(const Queue& queue, Plane to) const;
  /// Blocks.
  Image read(const Queue& queue) const;

 private:
  std::size_t row_bytes() const {
    return static_cast<std::size_t>(size_.width) * channels_of(format_);
  }
  /// From the first byte of some rows to their last.
  std::size_t extent(int rows) const { return (rows - 1) * pitch_ + row_bytes(); }

  cl::Memory memory_;
  bool is_image_ = false;
  PixelFormat format_ = PixelFormat::gray;
  Size size_;
  std::size_t pitch_ = 0;
};

/// A size or a corner, as OpenCL's copies take them.
using Triple = cl::array<cl::size_type, 3>;
inline Triple region_of(Size size) {
  return {static_cast<cl::size_type>(size.width), static_cast<cl::size_type>(size.height), 1};
}

/// A buffer that only ever grows, so that a stream of frames allocates nothing.
class GrowingBuffer {
 public:
  const cl::Buffer& at_least(const Queue& queue, std::size_t bytes);
  const cl::Buffer& buffer() const { return buffer_; }
  std::size_t bytes() const { return bytes_; }

 private:
  cl::Buffer buffer_;
  std::size_t bytes_ = 0;
};

}  // namespace edgelight
