#pragma once

#include <deque>
#include <optional>

#include "base/stopwatch.hpp"
#include "gl/object.hpp"
#include "interop/route.hpp"

namespace edgelight::viewer {

/// Times each computed frame by phase without ever waiting for the GPU: the devices' own timers are
/// read a few frames later, when they are done.
class FrameTimer {
 public:
  static constexpr std::size_t history_length = 120;

  void begin_frame();
  void after(Phase phase);
  void add_launches(const std::vector<cl::Event>& launches);
  /// Runs `draw`, and times it if a frame has been computed since the last.
  void time_drawing(const std::function<void()>& draw);

  /// Oldest first.
  const std::deque<PhaseTimes>& history();

 private:
  struct Pending {
    PhaseTimes times{};
    std::vector<cl::Event> launches;
    gl::Query drawing;
    bool is_ready() const;
  };

  Stopwatch stopwatch_;
  std::optional<Pending> current_;
  std::deque<Pending> pending_;
  std::deque<PhaseTimes> history_;
};

}  // namespace edgelight::viewer
