#pragma once

#include <optional>
#include <vector>

#include "bench/measure.hpp"
#include "viewer/session.hpp"

namespace edgelight::viewer {

/// Times every path on the current picture, one path a frame, so that the bars appear one by one.
class Comparison {
 public:
  void start(const Session& session, const Settings& settings) {
    results_.clear();
    bench_.emplace(session.name(), *session.frame().image, settings);
  }

  bool is_running() const { return bench_.has_value(); }

  bool is_shown() const { return is_running() || !results_.empty(); }
  void close() {
    bench_.reset();
    results_.clear();
  }

  void step(Session& session) {
    if (!bench_) return;
    const Path wanted = session.bridge().wanted();
    results_.push_back(
        bench_->measure(session.bridge(), real_paths.at(results_.size()), Input::still));
    if (results_.size() == real_paths.size()) bench_.reset();
    session.reclaim_bridge(wanted);
  }

  const std::vector<Measurement>& results() const { return results_; }

 private:
  std::optional<FrameBench> bench_;
  std::vector<Measurement> results_;
};

}  // namespace edgelight::viewer
