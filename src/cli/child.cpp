#include "cli/child.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <optional>
#include <thread>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/interrupts.hpp"
#include "base/owned.hpp"

namespace edgelight::cli {
namespace {

// Time is counted in ticks rather than by the clock, which goes on while a job is suspended.
constexpr int ticks_per_second = 200;
constexpr int max_seconds = 180;

/// Neither end ever waits. What does not fit is lost.
class Pipe {
 public:
  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) fail_with_errno("starting a trial");
    outlet_ = Descriptor(ends[0]);
    inlet_ = Descriptor(ends[1]);
  }
  int inlet() const { return inlet_.get(); }
  std::string contents() const {
    std::string text(1 << 16, 0);
    return text.erase(std::max<ssize_t>(read(outlet_.get(), text.data(), text.size()), 0));
  }

 private:
  Descriptor outlet_;
  Descriptor inlet_;
};

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// A pipe would hold too little.
Descriptor file_with(std::string_view text) {
  Descriptor file(memfd_create("input", MFD_CLOEXEC));
  if (!file || pwrite(file.get(), text.data(), text.size(), 0) != std::ssize(text))
    fail_with_errno("starting a trial");
  return file;
}

pid_t spawn(ChildOrder& order, const Pipe& output, const Pipe& errors) {
  auto& [arguments, patience, environment, text] = order;
  const Descriptor input = file_with(text);
  arguments.insert(arguments.begin(), "edgelight");
  // Of two entries with one name, the first counts.
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const Owned<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> owner(&files);
  posix_spawn_file_actions_adddup2(&files, output.inlet(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, input.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, errors.inlet(), STDERR_FILENO);
  pid_t child = 0;
  errno = posix_spawn(&child, "/proc/self/exe", &files, nullptr, pointers_to(arguments).data(),
                      pointers_to(environment).data());
  if (errno != 0) fail_with_errno("starting a trial");
  return child;
}

/// Its name, its page faults and its size, from /proc/PID/stat.
std::string memory_state(pid_t process) {
  std::ifstream stat(fmt::format("/proc/{}/stat", process));
  std::string state;
  int number = 0;
  for (std::string field; stat >> field;) {
    ++number;
    if (number == 2 || (number >= 10 && number <= 13) || number == 23 || number == 24)
      state += field + " ";
  }
  return state;
}

/// Gives its status, or nothing if it had to be killed.
std::optional<int> wait_for(pid_t child, int patience_seconds, const std::stop_token& stop) {
  std::string state;
  int status = 0;
  for (int ticks = 0, still_since = 0; waitpid(child, &status, WNOHANG) == 0; ++ticks) {
    if (const std::string now = ticks % 20 == 0 ? memory_state(child) : state; now != state) {
      state = now;
      still_since = ticks;
    }
    if (interrupted() || stop.stop_requested() ||
        ticks - still_since > patience_seconds * ticks_per_second ||
        ticks > max_seconds * ticks_per_second) {
      kill(child, SIGKILL);
      // One that is stuck in the kernel cannot be waited for.
      for (int left = ticks_per_second; left > 0 && waitpid(child, nullptr, WNOHANG) == 0; --left)
        poll(nullptr, 0, 1000 / ticks_per_second);
      return std::nullopt;
    }
    poll(nullptr, 0, 1000 / ticks_per_second);
  }
  return status;
}

}  // namespace

// A compiler can work for seconds within the pages that it has, which the parent cannot tell from a
// driver that spins. The process's name is something that it can see.
void show_signs_of_life() {
  std::thread([main_thread = pthread_self()] {
    for (;; poll(nullptr, 0, 500)) {
      const std::string name = fmt::format("trial-{:x}", mallinfo2().uordblks & UINT32_MAX);
      pthread_setname_np(main_thread, name.c_str());
    }
  }).detach();
}

ChildResult run_self(ChildOrder order, const std::stop_token& stop) {
  const Pipe output;
  const Pipe errors;
  const std::optional<int> status =
      wait_for(spawn(order, output, errors), order.patience_seconds, stop);
  const int signal = status && WIFSIGNALED(*status) ? WTERMSIG(*status) : 0;
  if (interrupted() || stop.stop_requested() || signal == SIGINT || signal == SIGTERM ||
      signal == SIGHUP)
    fail("interrupted");
  std::string words = errors.contents();
  words.erase(words.find_last_not_of(" \n") + 1);
  constexpr std::size_t max_length = 200;
  return {!status, signal, output.contents(), words.substr(words.rfind('\n') + 1, max_length)};
}

}  // namespace edgelight::cli
