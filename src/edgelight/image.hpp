#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace edgelight {

/// The order of a pixel's bytes in memory. Alpha never affects the edges.
enum class PixelFormat { gray, rgb, bgr, rgba, bgra };

constexpr int channels_of(PixelFormat format) {
  if (format == PixelFormat::gray) return 1;
  return format == PixelFormat::rgb || format == PixelFormat::bgr ? 3 : 4;
}

constexpr bool is_bgr(PixelFormat format) {
  return format == PixelFormat::bgr || format == PixelFormat::bgra;
}

/// A pixel's position; (0, 0) is the top left.
struct Point {
  int x = 0;
  int y = 0;
  bool operator==(const Point&) const = default;
};

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
  constexpr std::size_t area() const { return static_cast<std::size_t>(width) * height; }
  bool contains(Point at) const { return at.x >= 0 && at.y >= 0 && at.x < width && at.y < height; }
};

inline constexpr std::int64_t max_pixels = std::int64_t{1} << 28;
inline constexpr std::int64_t max_side = std::int64_t{1} << 20;

/// Throws Error if the size is empty or past the limits above.
Size checked_size(std::int64_t width, std::int64_t height);

/// Pixels that someone else owns: 8 bits a channel, top row first.
class ImageView {
 public:
  /// `stride` is the distance between rows in bytes, or 0 if they are not padded.
  /// Throws Error unless `bytes` holds a picture of this format, size and stride.
  ImageView(std::span<const std::uint8_t> bytes, PixelFormat format, Size size,
            std::size_t stride = 0);

  PixelFormat format() const { return format_; }
  Size size() const { return size_; }
  std::size_t stride() const { return stride_; }

  /// A row without its padding.
  std::span<const std::uint8_t> row(int y) const {
    return bytes_.subspan(y * stride_,
                          static_cast<std::size_t>(size_.width) * channels_of(format_));
  }

  /// A part of this view. Throws Error unless it lies inside.
  ImageView crop(Point corner, Size size) const;

 private:
  std::span<const std::uint8_t> bytes_;
  PixelFormat format_;
  Size size_;
  std::size_t stride_;
};

/// Owns its pixels. Rows are not padded.
class Image {
 public:
  /// The pixels start out undefined.
  Image(PixelFormat format, Size size);
  explicit Image(ImageView view);

  PixelFormat format() const { return format_; }
  Size size() const { return size_; }
  std::size_t stride() const {
    return static_cast<std::size_t>(size_.width) * channels_of(format_);
  }

  std::span<std::uint8_t> bytes() { return {pixels_.get(), stride() * size_.height}; }
  std::span<const std::uint8_t> bytes() const { return {pixels_.get(), stride() * size_.height}; }
  std::span<std::uint8_t> row(int y) { return bytes().subspan(y * stride(), stride()); }
  std::span<const std::uint8_t> row(int y) const { return bytes().subspan(y * stride(), stride()); }

  ImageView view() const { return {bytes(), format_, size_}; }

 private:
  PixelFormat format_;
  Size size_;
  std::unique_ptr<std::uint8_t[]> pixels_;
};

}  // namespace edgelight
