#pragma once

#include <optional>

#include "compute/front.hpp"
#include "compute/histogram.hpp"

namespace edgelight {

/// What hysteresis is given for a pixel.
enum class Candidate { flat, suppressed, weak, strong };

struct PixelFacts {
  int smoothed = 0;  ///< After gray and blur; red in colour.
  // The gradient, in the thresholds' units.
  int dx = 0;
  int dy = 0;
  double magnitude = 0;
  Candidate candidate = Candidate::flat;
};

/// Shows what the Detector keeps to itself: the stages, the histogram, and single pixels.
class Analyzer {
 public:
  explicit Analyzer(Kernels& kernels) : kernels_(kernels), front_(kernels) {}

  /// Smooths a source. The other calls work on that, and no longer need the source. Does not wait.
  void load(const Surface& source, const Settings& settings);

  /// A stage from blur to thin. Does not wait.
  void draw(Stage stage, const Surface& target);

  /// Counts an even sample of at least 65,536 pixels. Blocks.
  Histogram histogram();
  /// Blocks. The thresholds may have changed since load().
  PixelFacts inspect(Point at, Thresholds thresholds);

 private:
  struct Loaded {
    Variant variant;
    Settings settings;
    Size size;
  };

  Kernels& kernels_;
  Front front_;
  std::optional<Loaded> loaded_;
  GrowingBuffer planes_;
  GrowingBuffer answer_;
};

}  // namespace edgelight
