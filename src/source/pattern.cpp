#include "source/pattern.hpp"

#include <algorithm>
#include <cmath>

#include "source/source.hpp"

namespace edgelight {
namespace {

constexpr int discs = 7;

/// The sample, enlarged with linear filtering until it covers the frame.
Image backdrop(Size size) {
  const Image photo = sample_image();
  const double step =
      std::min((photo.size().width - 1.0) / size.width, (photo.size().height - 1.0) / size.height);
  Image image(PixelFormat::rgba, size);
  for (int y = 0; y < size.height; ++y) {
    const int top = static_cast<int>(y * step);
    for (int x = 0; x < size.width; ++x) {
      const int left = static_cast<int>(x * step);
      const auto across = [&](int row, int channel) {
        return std::lerp(photo.row(row)[3 * left + channel], photo.row(row)[3 * left + 3 + channel],
                         x * step - left);
      };
      std::uint8_t* pixel = &image.row(y)[std::size_t{4} * x];
      for (int channel = 0; channel < 3; ++channel) {
        pixel[channel] = static_cast<std::uint8_t>(
            std::lerp(across(top, channel), across(top + 1, channel), y * step - top));
      }
      pixel[3] = 255;
    }
  }
  return image;
}

/// Tints a disc; each is a little less transparent than the one before.
void draw_disc(Image& image, int index, double time) {
  const auto [width, height] = image.size();
  const double centre_x =
      width * (0.5 + 0.42 * std::sin(time * (0.31 + 0.07 * index) + 2.4 * index));
  const double centre_y =
      height * (0.5 + 0.38 * std::cos(time * (0.53 - 0.04 * index) + 1.7 * index));
  const double radius = std::min(width, height) * (0.17 - 0.015 * index);
  const int opacity = 48 + 32 * index;
  const std::array tint{index % 2 * 255, 128 + index % 3 * 60, 255 - index % 4 * 70};
  for (int y = std::max(static_cast<int>(centre_y - radius), 0);
       y < std::min<double>(centre_y + radius, height); ++y) {
    const double half = std::sqrt(std::max(radius * radius - (y - centre_y) * (y - centre_y), 0.0));
    const std::span<std::uint8_t> row = image.row(y);
    for (int x = std::max(static_cast<int>(centre_x - half), 0);
         x < std::min(static_cast<int>(centre_x + half), width); ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        std::uint8_t& value = row[4 * x + channel];
        value = (value * (256 - opacity) + tint[channel] * opacity) >> 8;
      }
    }
  }
}

class Pattern : public FrameReader {
 public:
  Pattern(Size size, double rate) : backdrop_(backdrop(size)), rate_(rate) {}

  std::optional<Frame> next(const std::stop_token& /*stop*/) override {
    const double time = static_cast<double>(number_++) / rate_;
    Image image(backdrop_.view());
    for (int index = 0; index < discs; ++index) draw_disc(image, index, time);
    return Frame{share(std::move(image)), time};
  }
  void seek(double time) override { number_ = std::lround(std::ceil(time * rate_)); }
  double frames_per_second() const override { return rate_; }

 private:
  Image backdrop_;
  double rate_;
  std::int64_t number_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_pattern(const ModeWish& wish) {
  return std::make_unique<Pattern>(wish.size.value_or(Size{1280, 720}), wish.rate.value_or(30));
}

}  // namespace edgelight
