#pragma once

#include <stop_token>
#include <string>
#include <vector>

namespace edgelight::cli {

struct ChildOrder {
  std::vector<std::string> arguments;
  int patience_seconds;
  std::vector<std::string> environment{};  ///< NAME=VALUE to add.
  std::string input{};
};

struct ChildResult {
  bool has_hung;
  int signal;  ///< That it crashed with, or 0.
  std::string output;
  std::string last_words;  ///< The last line on its standard error.

  bool ended_by_itself() const { return !has_hung && signal == 0; }
};

/// For the child's main thread: lets the parent see its heap change.
void show_signs_of_life();

/// Runs this program again. It is taken to hang when its memory stands still for too long: a
/// compiler that is merely slow keeps allocating and freeing. Throws Error if it cannot be started,
/// or is interrupted or stopped.
ChildResult run_self(ChildOrder order, const std::stop_token& stop = {});

}  // namespace edgelight::cli
