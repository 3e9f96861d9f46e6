#pragma once

#include <sys/types.h>

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace edgelight::cli {

struct ChildResult {
  bool has_hung = false;
  int signal = 0;  ///< That it crashed with.
  std::string output{};
  std::string last_words{};  ///< The last line on its standard error.

  bool had_mishap() const { return has_hung || signal != 0; }
};

/// This program, run again. It is taken to hang when its memory stands still for
/// `patience_seconds`: a compiler that is merely slow keeps allocating and freeing. Each call
/// throws Error if the program is interrupted.
class Child {
 public:
  /// Ends an answer after which the child waits for more input.
  static constexpr char answer_end = '\4';

  /// `environment` holds NAME=VALUE to add.
  explicit Child(std::vector<std::string> arguments, std::vector<std::string> environment = {});
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  /// Waits until it ends.
  ChildResult wait(int patience_seconds) { return ask("", patience_seconds, {}); }
  /// Waits until it answers or ends. A stop kills it as if it hung, though not in the first second:
  /// most answers come by then, and a new child is slow to start.
  ChildResult ask(std::string_view input, int patience_seconds, const std::stop_token& stop);
  bool is_running();

 private:
  void kill();

  Descriptor input_;
  Descriptor output_;
  Descriptor errors_;
  pid_t process_ = 0;
  std::optional<int> status_;
};

/// For the child's main thread: lets the parent see its heap change, and ends it with the parent.
void keep_in_touch_with_parent();

}  // namespace edgelight::cli
