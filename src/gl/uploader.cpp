#include "gl/uploader.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <vector>

#include "base/arithmetic.hpp"
#include "image/convert.hpp"

namespace edgelight::gl {
namespace {

// Starting a thread for less than this costs more than it saves.
constexpr std::size_t min_band_bytes = std::size_t{2} << 20;
constexpr std::size_t max_bands = 8;

}  // namespace

void Uploader::upload(ImageView view, const Texture& texture) {
  const int height = view.size().height;
  if (staged_) {
    upload_in_bands(view, texture);
  } else if (view.format() == texture.format() && view.stride() % channels_of(view.format()) == 0) {
    texture.write(view.row(0).data(), view.stride(), 0, height);
  } else {
    const Image copy = converted(view, texture.format());
    texture.write(copy.bytes().data(), copy.stride(), 0, height);
  }
}

// One core copies more slowly than the bus, so several fill the buffer, a band each, and each band
// leaves for the GPU as soon as it is there.
void Uploader::upload_in_bands(ImageView view, const Texture& texture) {
  const Size size = view.size();
  const std::size_t stride = static_cast<std::size_t>(size.width) * channels_of(texture.format());
  const std::size_t bytes = stride * size.height;
  if (!staging_ || staging_->size() != bytes)
    staging_.emplace(PixelBuffer::Direction::to_texture, bytes);
  const std::span<std::uint8_t> memory = staging_->memory();

  const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  const int bands = static_cast<int>(
      std::clamp<std::size_t>(bytes / min_band_bytes, 1, std::min(cores, max_bands)));
  const int band_rows = divide_up(size.height, bands);
  const auto rows_from = [&](int top) { return std::min(band_rows, size.height - top); };
  std::vector<std::future<void>> copies;
  for (int top = 0; top < size.height; top += band_rows) {
    copies.push_back(std::async(top == 0 ? std::launch::deferred : std::launch::async, copy_pixels,
                                view.crop({0, top}, {size.width, rows_from(top)}), texture.format(),
                                memory.subspan(top * stride), stride));
  }
  for (int top = 0; auto& copy : copies) {
    copy.get();
    staging_->copy_to(texture, stride, top, rows_from(top));
    top += band_rows;
  }
}

}  // namespace edgelight::gl
