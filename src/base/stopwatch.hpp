#pragma once

#include <chrono>
#include <utility>

namespace edgelight {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

class Stopwatch {
 public:
  double seconds() const { return Seconds(Clock::now() - start_).count(); }

  /// Microseconds since the start or the last lap.
  double lap_us() {
    const auto now = Clock::now();
    return Seconds(now - std::exchange(start_, now)).count() * 1e6;
  }

 private:
  Clock::time_point start_ = Clock::now();
};

}  // namespace edgelight
