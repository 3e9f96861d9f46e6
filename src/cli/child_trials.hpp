#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "base/files.hpp"
#include "cli/kernel_trial.hpp"
#include "engine/trials.hpp"

namespace edgelight::cli {

/// Runs each first trial in a child process (see trial.hpp), and keeps the verdicts in the cache. A
/// good one holds until the program or the system's libraries change, and a bad one for an hour.
class ChildTrials : public Trials {
 public:
  /// What is tried again although it has a verdict. So is the last device or driver, if that is
  /// bad.
  enum class Retry { nothing, bad_devices_and_paths, everything };

  /// What the command is going to ask its engine for.
  struct Plan {
    std::string device;
    std::optional<Path> path;
  };

  /// To be made before any thread is at work: it may point the ICD loader at a folder of its own,
  /// which gets only the drivers that survive.
  ChildTrials(Retry retry, Plan plan);

  std::vector<std::string> screen_drivers() override;
  std::string verdict_on_path(Path path, std::span<const cl::Device> devices) override;
  void try_kernel(const KernelJob& job, const std::stop_token& stop) override;

 private:
  struct Trial {
    std::string subject;  ///< All that the verdict depends on, besides the system.
    std::vector<std::string> arguments;
    std::vector<std::string> environment{};
    bool is_last = false;  ///< Nothing could take its place.
    bool retries_bad = false;
  };

  std::string try_device(const cl::Device& device, bool is_last) override;
  fs::path place_for(const std::string& subject, const char* ending) const;
  std::optional<std::string> known_verdict(const std::string& subject, bool retries_bad);
  std::string verdict(const Trial& trial);
  void remember(const std::string& subject, const std::string& verdict);
  void try_plan();
  std::string verdict_on_driver(const std::string& library);

  Retry retry_;
  Plan plan_;
  std::optional<fs::path> cache_;
  std::vector<std::string> drivers_;  ///< Their libraries.
  std::string system_;
  fs::path vendors_;  ///< Empty if the loader keeps to its own folder.

  std::once_flag screened_;
  std::vector<std::string> left_out_;
  std::mutex mutex_;
  std::map<std::string, std::string> verdicts_;
  KernelTrials kernel_trials_;
};

}  // namespace edgelight::cli
