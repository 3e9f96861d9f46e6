#pragma once

#include <functional>
#include <thread>

#include "base/stopwatch.hpp"

namespace edgelight::test {

/// Whether something that another thread does comes about.
inline bool eventually(const std::function<bool()>& holds) {
  for (const Stopwatch waited; waited.seconds() < 20;
       std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (holds()) return true;
  }
  return false;
}

}  // namespace edgelight::test
