#include "compute/analyzer.hpp"

#include <algorithm>
#include <cmath>

#include "base/arithmetic.hpp"

namespace edgelight {
namespace {

constexpr double sample_pixels = 65536;
constexpr int counting_groups = 64;

// From the kernels' magnitudes to those that aperture 3 would give.
float scale_of(int aperture) {
  return static_cast<float>(aperture_divisor(aperture)) /
         static_cast<float>(aperture_gain(aperture));
}

}  // namespace

void Analyzer::load(const Surface& source, const Settings& settings) {
  const Variant variant(settings, source);
  loaded_.reset();
  front_.launch(KernelName::smooth, source, settings,
                planes_.at_least(kernels_.queue(), source.size().area() * variant.channels));
  loaded_ = {variant, settings, source.size()};
}

void Analyzer::draw(Stage stage, const Surface& target) {
  const auto& [variant, settings, size] = loaded_.value();
  kernels_.launch(KernelName::draw_stage, variant.writing(target), size, planes_.get(),
                  as_int2(size), static_cast<cl_int>(stage), scale_of(settings.aperture),
                  target.memory(), pitch_of(target));
}

Histogram Analyzer::histogram() {
  const auto& [variant, settings, size] = loaded_.value();
  const Queue& queue = kernels_.queue();
  // An odd step does not lock onto the blocks of a JPEG or a video.
  const int step =
      std::max(static_cast<int>(std::sqrt(static_cast<double>(size.area()) / sample_pixels)) - 1,
               0) |
      1;
  constexpr std::size_t bytes = histogram_bins * sizeof(cl_uint);
  const cl::Buffer& counts = answer_.at_least(queue, bytes);
  queue.commands.enqueueFillBuffer(counts, cl_uint{0}, 0, bytes);
  kernels_.launch(KernelName::count_magnitudes, variant,
                  {1, std::min(counting_groups, divide_up(size.height, step))}, planes_.get(),
                  as_int2(size), step, scale_of(settings.aperture), counts);
  Histogram histogram{std::vector<std::uint32_t>(histogram_bins),
                      static_cast<double>(aperture_gain(settings.aperture))};
  queue.commands.enqueueReadBuffer(counts, CL_TRUE, 0, bytes, histogram.counts.data());
  return histogram;
}

PixelFacts Analyzer::inspect(Point at, Thresholds thresholds) {
  const auto& [variant, settings, size] = loaded_.value();
  struct {
    cl_int smoothed, dx, dy, magnitude, is_ridge;
  } raw{};
  const cl::Buffer& answer = answer_.at_least(kernels_.queue(), sizeof raw);
  kernels_.launch(KernelName::inspect, variant, {1, 1}, planes_.get(), as_int2(size),
                  cl_int2{{at.x, at.y}}, answer);
  kernels_.queue().commands.enqueueReadBuffer(answer, CL_TRUE, 0, sizeof raw, &raw);

  const int divisor = aperture_divisor(settings.aperture);
  const Candidate candidate = raw.magnitude <= thresholds.low    ? Candidate::flat
                              : raw.is_ridge == 0                ? Candidate::suppressed
                              : raw.magnitude <= thresholds.high ? Candidate::weak
                                                                 : Candidate::strong;
  return {raw.smoothed, raw.dx * divisor, raw.dy * divisor,
          (variant.l2 ? std::sqrt(raw.magnitude) : raw.magnitude) * divisor, candidate};
}

}  // namespace edgelight
