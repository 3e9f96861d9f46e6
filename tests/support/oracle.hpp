#pragma once

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

#include <ostream>
#include <random>

#include "compute/pipeline.hpp"

// OpenCV as the judge, and seeded cases to put before it.

namespace edgelight {

std::ostream& operator<<(std::ostream& out, const Settings& settings);
std::ostream& operator<<(std::ostream& out, Size size);

namespace test {

inline constexpr std::array all_formats{PixelFormat::gray, PixelFormat::rgb, PixelFormat::bgr,
                                        PixelFormat::rgba, PixelFormat::bgra};

cv::Mat as_mat(ImageView image);

/// Gray, or RGB in colour.
cv::Mat opencv_gray(ImageView image, Gray gray);
cv::Mat opencv_blur(ImageView image, const Settings& settings);
cv::Mat opencv_edges(ImageView image, const Settings& settings);

/// An RGBA `found` is compared by its colours.
testing::AssertionResult same(const Image& found, const cv::Mat& expected);

/// Each of the 2^24 colours once.
Image all_colours();

class Cases {
 public:
  explicit Cases(unsigned seed) : random_(seed) {}

  int between(int from, int to) { return std::uniform_int_distribution(from, to)(random_); }
  /// Tiny, near a tile's or a block's end, or anything up to `limit`.
  int side(int limit);
  Image noise(PixelFormat format, Size size);
  /// Noise, faint noise, a photograph, flat, or blocks full of ties.
  Image picture(PixelFormat format, Size size);
  /// Thresholds, sigma and gray formula at random, the rest as in `base`.
  Settings settings(Settings base);

 private:
  std::mt19937 random_;
};

/// The best device's queue, the same for all tests.
const Queue& shared_queue();
Pipeline& shared_pipeline();

}  // namespace test
}  // namespace edgelight
