#pragma once

#include "cli/child.hpp"
#include "engine/trials.hpp"

namespace edgelight::cli {

/// Has a child compile a user's kernel, which puts it into the cache, and run it once on noise. The
/// child stays for the next, since starting a driver and its compiler takes most of the time.
class KernelTrials {
 public:
  /// Throws FilterFault unless the kernel comes through.
  void run(const KernelJob& job, const std::stop_token& stop);
  /// Starts a child for this device, unless there is one.
  void stand_by(const cl::Device& device);

 private:
  std::optional<Child> child_;
  std::string device_index_;
};

/// All that a verdict depends on, besides the system.
std::string subject_of(const KernelJob& job);

/// The child's side.
void serve_kernel_trials(const std::string& device_index);

}  // namespace edgelight::cli
