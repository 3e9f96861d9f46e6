#pragma once

#include <span>

#include "compute/analyzer.hpp"
#include "compute/detector.hpp"

namespace edgelight {

/// A stage, and where it goes: a surface of the source's size and of format_of() that stage.
struct Target {
  Stage stage;
  Surface surface;
};

/// Whether a run also loads the Analyzer, for a histogram or for inspecting pixels afterwards.
enum class Analyze : bool { no, yes };

/// Everything that is computed on one queue. For one thread at a time.
class Pipeline {
 public:
  explicit Pipeline(const Queue& queue) : Pipeline(queue, limits_of(queue.device)) {}
  Pipeline(const Queue& queue, const Limits& limits) : kernels_(queue, limits) {}
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Does not wait.
  void enqueue(const Surface& source, const Settings& settings, std::span<const Target> targets,
               Analyze analyze = Analyze::no);

  /// From host memory to host memory. Both block.
  Image run(ImageView image, const Settings& settings, Stage stage = Stage::edges);
  Histogram histogram(ImageView image, const Settings& settings);

  const Queue& queue() const { return kernels_.queue(); }
  Kernels& kernels() { return kernels_; }
  Analyzer& analyzer() { return analyzer_; }
  const Detector& detector() const { return detector_; }

 private:
  std::optional<Surface> in_place(ImageView pixels, cl_mem_flags access) const;
  Surface on_device(ImageView image);

  Kernels kernels_;
  Detector detector_{kernels_};
  Analyzer analyzer_{kernels_};
  Surface uploaded_;
  Surface result_;
};

}  // namespace edgelight
