#include "base/crash_note.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "base/text.hpp"

namespace edgelight {
namespace {

std::array<char, 2048> note;
std::atomic<std::size_t> note_length = 0;
std::atomic<bool> has_crashed = false;

void on_crash(int signal) {
  while (has_crashed.exchange(true)) pause();  // Each of the driver's threads may get here.
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, note.data(), note_length);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

std::string crash_message(std::string_view kernel_file) {
  return fmt::format(
      "{}: it has crashed on the device, most likely by leaving a buffer or an array", kernel_file);
}

void note_crashes_of(std::string_view kernel_file) {
  note_length = 0;
  if (kernel_file.empty()) return;
  note_length = fmt::format_to_n(note.data(), note.size(), "edgelight: {:.400}\n",
                                 printable(crash_message(kernel_file)))
                    .size;
  for (const int signal : {SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGTRAP})
    std::signal(signal, on_crash);
}

}  // namespace edgelight
