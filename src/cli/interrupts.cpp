#include "cli/interrupts.hpp"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace edgelight::cli {
namespace {

std::atomic<bool> asked = false;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;  // As under nohup.
    action.sa_handler = [](int) { asked = true; };
    action.sa_flags = signal == SIGHUP ? SA_RESTART : SA_RESTART | SA_RESETHAND;
    sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return asked; }

}  // namespace edgelight::cli
