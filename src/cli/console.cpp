#include "cli/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

namespace edgelight::cli {
namespace {

constexpr int bar_width = 24;
constexpr double redraw_seconds = 0.1;

bool on_terminal() { return isatty(STDERR_FILENO) != 0; }

const char* clear_line() { return on_terminal() ? "\r\x1b[K" : ""; }

}  // namespace

void say(std::string_view message) {
  fmt::print(stderr, "{}edgelight: {}\n", clear_line(), message);
}

Progress::~Progress() {
  if (since_shown_) std::fputs(clear_line(), stderr);
}

void Progress::show(double part, std::string_view text) {
  if (!on_terminal() || (since_shown_ && since_shown_->seconds() < redraw_seconds)) return;
  since_shown_.emplace();
  const auto filled = static_cast<std::size_t>(std::clamp(part, 0.0, 1.0) * bar_width);
  fmt::print(stderr, "{}[{:{}}] {:.50}", clear_line(), std::string(filled, '#'), bar_width, text);
}

bool interrupted() {
  static std::atomic<bool> asked = false;
  [[maybe_unused]] static const bool listening = [] {
    struct sigaction action {};
    action.sa_handler = [](int) { asked = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    return sigaction(SIGINT, &action, nullptr) == 0 && sigaction(SIGTERM, &action, nullptr) == 0;
  }();
  return asked;
}

}  // namespace edgelight::cli
