#include "cli/child.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <fstream>
#include <thread>

#include "base/fail.hpp"
#include "base/interrupts.hpp"
#include "base/owned.hpp"

namespace edgelight::cli {
namespace {

// Time is counted in ticks rather than by the clock, which goes on while a job is suspended.
constexpr int ticks_per_second = 200;
constexpr int max_seconds = 180;

void sleep_a_tick() { poll(nullptr, 0, 1000 / ticks_per_second); }

/// Its outlet and its inlet. Neither waits when the pipe is full or empty.
std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) fail_with_errno("starting a trial");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::string take_from(const Descriptor& outlet) {
  std::string text(1 << 16, 0);
  return text.erase(std::max<ssize_t>(read(outlet.get(), text.data(), text.size()), 0));
}

std::string last_line_of(std::string text) {
  constexpr std::size_t max_length = 200;
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.rfind('\n') + 1, max_length);
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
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

}  // namespace

Child::Child(std::vector<std::string> arguments, std::vector<std::string> environment) {
  arguments.insert(arguments.begin(), "edgelight");
  // Of two entries with one name, the first counts.
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  std::array<Descriptor, 3> streams;
  std::tie(streams[STDIN_FILENO], input_) = make_pipe();
  std::tie(output_, streams[STDOUT_FILENO]) = make_pipe();
  std::tie(errors_, streams[STDERR_FILENO]) = make_pipe();
  fcntl(streams[STDIN_FILENO].get(), F_SETFL, 0);  // The child does wait for input.

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  const Owned<posix_spawn_file_actions_t, posix_spawn_file_actions_destroy> owner(&files);
  for (int number = 0; const Descriptor& stream : streams)
    posix_spawn_file_actions_adddup2(&files, stream.get(), number++);
  errno = posix_spawn(&process_, "/proc/self/exe", &files, nullptr, pointers_to(arguments).data(),
                      pointers_to(environment).data());
  if (errno != 0) fail_with_errno("starting a trial");
}

bool Child::is_running() {
  if (int status = 0; !status_ && waitpid(process_, &status, WNOHANG) != 0) status_ = status;
  return !status_;
}

// One that is stuck in the kernel cannot be waited for.
void Child::kill() {
  if (is_running()) ::kill(process_, SIGKILL);
  for (int left = ticks_per_second; left > 0 && is_running(); --left) sleep_a_tick();
  status_ = SIGKILL;
}

ChildResult Child::ask(std::string_view input, int patience_seconds, const std::stop_token& stop) {
  ChildResult result;
  std::string state;
  for (int ticks = 0, still_since = 0; is_running(); ++ticks) {
    input.remove_prefix(std::max<ssize_t>(write(input_.get(), input.data(), input.size()), 0));
    result.output += take_from(output_);
    if (result.output.ends_with(answer_end)) break;
    if (const std::string now = ticks % 20 == 0 ? memory_state(process_) : state; now != state) {
      state = now;
      still_since = ticks;
    }
    result.has_hung = interrupted() || (stop.stop_requested() && ticks > ticks_per_second) ||
                      ticks - still_since > patience_seconds * ticks_per_second ||
                      ticks > max_seconds * ticks_per_second;
    if (result.has_hung) kill();
    sleep_a_tick();
  }
  if (status_ && WIFSIGNALED(*status_)) result.signal = WTERMSIG(*status_);
  if (interrupted() || std::ranges::contains(std::array{SIGINT, SIGTERM, SIGHUP}, result.signal))
    fail("interrupted");
  result.output += take_from(output_);
  result.last_words = last_line_of(take_from(errors_));
  return result;
}

// A compiler can work for seconds within the pages that it has, which the parent cannot tell from a
// driver that spins. The process's name is something that it can see.
void keep_in_touch_with_parent() {
  std::thread([main_thread = pthread_self()] {
    // With no events asked for, poll() reports only that the other end has been closed.
    for (pollfd input{STDIN_FILENO, 0, 0}; poll(&input, 1, 500) <= 0;) {
      const std::string name = fmt::format("trial-{:x}", mallinfo2().uordblks & UINT32_MAX);
      pthread_setname_np(main_thread, name.c_str());
    }
    std::_Exit(0);
  }).detach();
}

}  // namespace edgelight::cli
