#include "cli/child_trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <future>

#include "base/cache.hpp"
#include "base/environment.hpp"
#include "base/pending_file.hpp"
#include "cli/child.hpp"
#include "cli/trial.hpp"
#include "interop/transport.hpp"

namespace edgelight::cli {
namespace {

// A GPU may only have been busy or full.
constexpr std::chrono::hours life_of_a_bad_verdict(1);
constexpr int patience_for_the_plan_seconds = 2;
constexpr int patience_seconds = 6;
constexpr int patience_for_the_last_seconds = 30;

std::string library_in(const fs::path& icd_file) {
  std::string library;
  std::ifstream file(icd_file);
  std::getline(file >> std::ws, library);
  return library.erase(library.find_last_not_of(" \t\r") + 1);
}

/// What the ICD loader would load.
std::vector<std::string> installed_drivers() {
  const std::string chosen = environment_variable("OCL_ICD_VENDORS");
  fs::path folder = environment_variable("OPENCL_VENDOR_PATH");
  if (folder.empty()) folder = "/etc/OpenCL/vendors";
  if (is_folder(chosen)) {
    folder = chosen;
  } else if (!chosen.empty()) {
    if (!has_ending(chosen, {".icd"})) return {chosen};
    return {library_in(is_taken(folder / chosen) ? folder / chosen : fs::path(chosen))};
  }
  std::vector<fs::path> files;
  std::error_code missing;
  std::copy(fs::directory_iterator(folder, missing), {}, std::back_inserter(files));
  std::ranges::sort(files);
  std::vector<std::string> libraries;
  for (const fs::path& file : files) {
    if (has_ending(file, {".icd"})) libraries.push_back(library_in(file));
  }
  return libraries;
}

/// Changes whenever a driver may have. Installing any library renews ld.so.cache.
std::string system_state(std::vector<std::string> files) {
  files.insert(files.end(),
               {"/proc/self/exe", "/etc/ld.so.cache", environment_variable("OPENCL_LAYERS")});
  std::string state;
  for (const std::string& file : files) {
    std::error_code missing;
    state +=
        fmt::format("{} {}\n", file, fs::last_write_time(file, missing).time_since_epoch().count());
  }
  return state + environment_variable("LD_LIBRARY_PATH") + environment_variable("RUSTICL_ENABLE");
}

std::string icd_name(std::size_t index) { return fmt::format("{:02}.icd", index); }

void write_icd_file(const fs::path& file, const std::string& library) {
  if (library_in(file) == library) return;
  make_folder(file.parent_path());
  PendingFile(file, as_bytes(library + "\n")).name_as(file, IfExists::replace);
}

}  // namespace

ChildTrials::ChildTrials(Retry retry, Plan plan)
    : retry_(retry),
      plan_(std::move(plan)),
      cache_(cache_folder()),
      drivers_(installed_drivers()),
      system_(system_state(drivers_)) {
  const auto is_good = [&](const std::string& library) {
    return known_verdict(library, false) == "";
  };
  if (!cache_ || std::ranges::all_of(drivers_, is_good)) return;
  vendors_ = place_for("all drivers", "") / "";
  setenv("OCL_ICD_VENDORS", vendors_.c_str(), 1);
}

fs::path ChildTrials::place_for(const std::string& subject, const char* ending) const {
  return cache_.value() / "trials" /
         fmt::format("{:016x}{}", checksum(as_bytes(system_ + subject)), ending);
}

std::optional<std::string> ChildTrials::known_verdict(const std::string& subject,
                                                      bool retries_bad) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = verdicts_.find(subject); found != verdicts_.end()) return found->second;
  if (!cache_ || retry_ == Retry::everything) return std::nullopt;
  const fs::path file = place_for(subject, ".verdict");
  const std::optional<Bytes> stored = read_cached(file);
  if (!stored) return std::nullopt;
  std::error_code gone;
  const bool is_old =
      fs::last_write_time(file, gone) < fs::file_time_type::clock::now() - life_of_a_bad_verdict;
  if (!stored->empty() && (is_old || retries_bad)) return std::nullopt;
  return verdicts_[subject] = {stored->begin(), stored->end()};
}

std::string ChildTrials::verdict(const Trial& trial) {
  if (const auto known = known_verdict(trial.subject, trial.is_last || trial.retries_bad))
    return *known;
  std::vector<std::string> arguments = trial.arguments;
  arguments.insert(arguments.begin(), trial_flag);
  std::string found =
      verdict_of(Child(arguments, trial.environment)
                     .wait(trial.is_last ? patience_for_the_last_seconds : patience_seconds));
  remember(trial.subject, found);
  return found;
}

void ChildTrials::remember(const std::string& subject, const std::string& verdict) {
  if (cache_) {
    const fs::path file = place_for(subject, ".verdict");
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    write_cached(file, {verdict.begin(), verdict.end()});
  }
  const std::scoped_lock lock(mutex_);
  verdicts_[subject] = verdict;
}

// Each child has to start the drivers, which takes a GPU's half a second. So one child first tries
// everything at once; only if that fails does it take one each to find the culprit.
void ChildTrials::try_plan() {
  const auto is_known = [&](const std::string& library) {
    return known_verdict(library, false).has_value();
  };
  if (retry_ == Retry::everything || std::ranges::any_of(drivers_, is_known)) return;
  const fs::path all = place_for("the plan", "") / "";
  for (std::size_t i = 0; i < drivers_.size(); ++i) write_icd_file(all / icd_name(i), drivers_[i]);
  const std::vector<std::string> survivors =
      survivors_of(Child({trial_flag, "plan", plan_.device, plan_.path ? name_of(*plan_.path) : ""},
                         {"OCL_ICD_VENDORS=" + all.string()})
                       .wait(patience_for_the_plan_seconds));
  if (survivors.empty()) return;
  for (const std::string& library : drivers_) remember(library, "");
  for (const std::string& subject : survivors) remember(subject, "");
}

std::string ChildTrials::verdict_on_driver(const std::string& library) {
  const fs::path alone = place_for(library, "") / "";
  write_icd_file(alone / "only.icd", library);
  return verdict(
      {library, {"driver"}, {"OCL_ICD_VENDORS=" + alone.string()}, drivers_.size() == 1});
}

std::vector<std::string> ChildTrials::screen_drivers() {
  std::call_once(screened_, [&] {
    if (vendors_.empty()) return;
    make_folder(vendors_);
    try_plan();
    std::vector<std::future<std::string>> verdicts;
    verdicts.reserve(drivers_.size());
    for (const std::string& library : drivers_)
      verdicts.push_back(
          std::async(std::launch::async, [&] { return verdict_on_driver(library); }));
    for (std::size_t i = 0; i < drivers_.size(); ++i) {
      const fs::path file = vendors_ / icd_name(i);
      if (const std::string found = verdicts[i].get(); found.empty()) {
        write_icd_file(file, drivers_[i]);
      } else {
        fs::remove(file);
        left_out_.push_back(fmt::format("the driver {}: {}", drivers_[i], found));
      }
    }
  });
  return left_out_;
}

std::string ChildTrials::try_device(const cl::Device& device, bool is_last) {
  return verdict(
      {subject_of(device), {"device", index_of(device)}, {}, is_last, retry_ != Retry::nothing});
}

std::string ChildTrials::verdict_on_path(Path path, std::span<const cl::Device> devices) {
  Trial trial{subject_of(path, devices), {name_of(path)}};
  for (const cl::Device& device : devices) trial.arguments.push_back(index_of(device));
  trial.is_last = path == Path::readback;
  trial.retries_bad = trial.is_last || retry_ != Retry::nothing;
  if (const auto known = known_verdict(trial.subject, trial.retries_bad)) return *known;
  throw PrepareFirst{[this, trial] { verdict(trial); }};
}

// Only a good verdict is kept: a bad one has a log, and its kernel is soon edited anyway.
void ChildTrials::try_kernel(const KernelJob& job, const std::stop_token& stop) {
  const std::string subject = subject_of(job);
  if (known_verdict(subject, true) == "") return kernel_trials_.stand_by(job.device);
  kernel_trials_.run(job, stop);
  remember(subject, "");
}

}  // namespace edgelight::cli
