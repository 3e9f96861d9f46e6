#include "cli/trial.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "cli/console.hpp"
#include "cli/kernel_trial.hpp"
#include "edgelight/error.hpp"
#include "engine/engine.hpp"
#include "engine/rehearsal.hpp"
#include "filter/canny/canny.hpp"
#include "gl/context.hpp"
#include "gl/window.hpp"
#include "image/convert.hpp"

namespace edgelight::cli {
namespace {

// Tells a verdict from a driver that has called exit().
constexpr std::string_view verdict_mark = "verdict:";
constexpr char subject_end = 0;

class ChosenDevices : public Trials {
 public:
  explicit ChosenDevices(std::span<char* const> indices) : indices_(indices) {}
  std::vector<cl::Device> devices(std::string_view /*wanted*/) override {
    std::vector<cl::Device> chosen;
    for (const char* index : indices_) chosen.push_back(find_devices(index).front());
    return chosen;
  }

 private:
  std::span<char* const> indices_;
};

/// Notes the device and the path that an engine ends up with. A path that it passed over needs a
/// trial of its own to say why, and so does a device.
class Witness : public Trials {
 public:
  std::string verdict_on_path(Path path, std::span<const cl::Device> devices) override {
    path_ = subject_of(path, devices) + subject_end;
    return "";
  }
  std::string subjects() const { return device_ + path_; }

 private:
  std::string try_device(const cl::Device& device, bool /*is_last*/) override {
    if (!device_.empty()) return "the plan has failed";
    device_ = subject_of(device) + subject_end;
    return "";
  }

  std::string device_;
  std::string path_;
};

// The job is the usual one, so that the parent finds its kernels in the cache: a JPEG, with the
// window's histogram if there is a path. They may come from the cache here too, so it is checked.
std::string find_edges(const EngineOptions& options) {
  Engine engine(options);
  const FilterType& filter = canny::type();
  const Frame frame = test_picture({Layout::jpeg420, {}});
  const Request request{.parameters = Parameters(filter),
                        .outputs = {filter.result()},
                        .read = true,
                        .histogram = options.path.has_value()};
  try {
    const bool is_right =
        filter.is_right(to_rgba(frame).view(), request.parameters, filter.result(),
                        engine.run(frame, request).frames.at(0).view());
    return is_right ? "" : "it gives wrong pixels for a test picture's edges";
  } catch (const std::exception& error) {
    return engine.last_devices_fault().empty() ? describe(error) : engine.last_devices_fault();
  }
}

Path path_named(std::string_view name) {
  return static_cast<Path>(std::ranges::find(names<Path>, name) - names<Path>.begin());
}

/// Gives the subjects that have come through.
std::string survivors_of_plan(const char* device, std::string_view path) {
  Witness witness;
  EngineOptions options{.device = device, .trials = &witness};
  std::optional<gl::OffscreenContext> context;
  if (!path.empty()) {
    options.path = path_named(path);
    context.emplace();
  }
  return find_edges(options).empty() ? witness.subjects() : "";
}

std::string try_out(std::string_view subject, std::span<char* const> indices) try {
  ChosenDevices devices(indices);
  if (subject == "driver") {
    all_devices();
    return "";
  }
  if (subject == "device") return find_edges({.trials = &devices});
  const Path path = path_named(subject);
  const gl::OffscreenContext context;
  make_transport(path, devices.devices(""));  // Throws if the path is not offered.
  return find_edges({.path = path, .trials = &devices});
} catch (const cl::Error& error) {
  return describe(error);
} catch (const Error&) {
  // A driver without a device, or a path that is not offered. The parent can safely see for itself.
  return "";
}

}  // namespace

std::string index_of(const cl::Device& device) {
  const std::vector<cl::Device> all = all_devices();
  return std::to_string(
      std::ranges::find(all, device(), [](const cl::Device& one) { return one(); }) - all.begin());
}

std::string subject_of(const cl::Device& device) { return identity_of(device) + index_of(device); }

std::string subject_of(Path path, std::span<const cl::Device> devices) {
  std::string subject = name_of(path) + gl::renderer() + gl::version();
  for (const cl::Device& device : devices) subject += identity_of(device);
  return subject;
}

void run_trial(std::span<char* const> arguments) {
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  keep_in_touch_with_parent();
  if (arguments.size() == 2 && arguments[0] == std::string_view("kernels"))
    return serve_kernel_trials(arguments[1]);
  if (arguments.size() == 3 && arguments[0] == std::string_view("plan"))
    return print("{}", survivors_of_plan(arguments[1], arguments[2]));
  constexpr std::size_t max_length = 400;
  print("{}{}", verdict_mark,
        try_out(arguments.front(), arguments.subspan(1)).substr(0, max_length));
}

std::string verdict_of(const ChildResult& result) {
  if (!result.had_mishap() && result.output.starts_with(verdict_mark))
    return result.output.substr(verdict_mark.size());
  const std::string mishap = result.has_hung ? "it hung"
                             : result.signal != 0
                                 ? fmt::format("it crashed ({})", strsignal(result.signal))
                                 : "it ended the program";
  return mishap + " in a trial" +
         (result.last_words.empty() ? "" : ", saying: " + result.last_words);
}

std::vector<std::string> survivors_of(const ChildResult& result) {
  std::vector<std::string> subjects;
  std::istringstream output(result.had_mishap() ? "" : result.output);
  for (std::string subject; std::getline(output, subject, subject_end);)
    subjects.push_back(subject);
  return subjects;
}

}  // namespace edgelight::cli
