#pragma once

#include <cstddef>
#include <optional>

#include "compute/devices.hpp"
#include "edgelight/image.hpp"

namespace edgelight {

/// Pixels on an OpenCL device, with what it takes to read them right. Copies share the pixels.
class Surface {
 public:
  /// Holds nothing, and fits nothing.
  Surface() = default;
  /// A new buffer, with rows of pitch_of() bytes.
  Surface(const Queue& queue, PixelFormat format, Size size);
  /// An image of normalised bytes: gray for one channel, otherwise rgba, in whatever order the
  /// driver stores it.
  Surface(cl::Memory image, PixelFormat format, Size size);

  /// Pixels that stay in host memory, for a device that works there and in Traversal::rows, which
  /// needs no padding. Gives nothing if their layout is too odd even for that.
  static std::optional<Surface> borrow(const Queue& queue, ImageView pixels, cl_mem_flags access);
  /// Waits until the host may read what kernels wrote to borrowed pixels.
  void give_back(const Queue& queue) const;

  /// Rows are padded to whole tiles, so that kernels may load and store past the last pixel.
  static std::size_t pitch_of(PixelFormat format, int width);

  const cl::Memory& memory() const { return memory_; }
  cl::Buffer buffer() const { return cl::Buffer(memory_(), true); }
  bool is_image() const { return is_image_; }
  PixelFormat format() const { return format_; }
  Size size() const { return size_; }
  std::size_t pitch() const { return pitch_; }
  std::size_t bytes() const { return pitch() * size_.height; }

  /// Becomes a new buffer, unless it has this format and size already.
  void fit(const Queue& queue, PixelFormat format, Size size);

  /// These are for buffers, and block until the copy is done. write() fits the buffer first.
  void write(const Queue& queue, ImageView pixels);
  void read(const Queue& queue, Image& image) const;
  Image read(const Queue& queue) const;
  /// The same for bytes() bytes that are laid out as the buffer is.
  void write(const Queue& queue, std::span<const std::uint8_t> padded) const;
  void read(const Queue& queue, std::span<std::uint8_t> padded) const;

 private:
  cl::Memory memory_;
  bool is_image_ = false;
  PixelFormat format_ = PixelFormat::gray;
  Size size_;
  std::size_t pitch_ = 0;
};

}  // namespace edgelight
