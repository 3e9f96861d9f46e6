#include "viewer/live_kernel.hpp"

#include <algorithm>

#include "base/crash_note.hpp"
#include "gl/window.hpp"
#include "view/kernel_choice.hpp"

namespace edgelight::viewer {
namespace {

constexpr double look_seconds = 0.05;

std::shared_ptr<const user::Kernel> first_that_binds(const user::KernelSource& source,
                                                     const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    try {
      return std::make_shared<user::Kernel>(source, name);
    } catch (const Error&) {
      continue;
    }
  }
  return std::make_shared<user::Kernel>(source, names.front());  // Throws why not.
}

}  // namespace

LiveKernel::LiveKernel(Preset& preset, Session& session, Trials& trials)
    : preset_(preset), session_(session), trials_(trials), trial_(gl::Window::wake) {
  adopt();
}

void LiveKernel::adopt() {
  const std::shared_ptr<const user::Kernel>& kernel = preset_.kernel;
  const bool has_file = kernel && !kernel->source.files.empty();
  file_ = has_file ? kernel->source.files[0] : "";
  name_ = has_file ? kernel->signature.name : "";
  names_ = has_file ? kernel->names : std::vector<std::string>();
  seen_ = has_file ? std::optional(kernel->source) : std::nullopt;
  set_next(kernel);
  session_.hold_back(has_file ? kernel : nullptr);
  aside_.reset();
  problem_.clear();
}

void LiveKernel::open(const fs::path& file, const std::string& name) {
  const user::KernelSource source = user::read_kernel_file(file);
  file_ = file;
  name_ = name;
  load(source);
}

void LiveKernel::use(std::shared_ptr<const user::Kernel> kernel) {
  file_.clear();
  problem_.clear();
  if (session_.holds_back(preset_)) set_aside();
  aside_.reset();
  set_next(std::move(kernel));
  if (next_) return;
  use_kernel(preset_, nullptr);
  note_crashes_of("");
}

void LiveKernel::load(const user::KernelSource& source) try {
  seen_ = source;
  if (session_.holds_back(preset_)) set_aside();
  set_next(nullptr);
  names_.clear();
  names_ = user::kernel_names_in(source);
  set_next(
      first_that_binds(source, std::ranges::contains(names_, name_) ? std::vector{name_} : names_));
  name_ = next_->signature.name;
} catch (const Error& error) {
  report(error.what());
}

// The text is compared, since editors save in many ways and a file may include others.
bool LiveKernel::watch() {
  if (file_.empty() || since_look_.seconds() < look_seconds) return false;
  since_look_ = {};
  try {
    const user::KernelSource source = user::read_kernel_file(file_);
    if (source == seen_) return false;
    load(source);
  } catch (const Error& error) {
    if (!std::exchange(seen_, std::nullopt)) return false;
    report(error.what());
  }
  return true;
}

std::vector<std::string> LiveKernel::other_names() const {
  std::vector<std::string> names = names_;
  std::erase(names, name_);
  return names.size() < names_.size() && !file_.empty() ? names : std::vector<std::string>();
}

// Only the examples have no file.
void LiveKernel::set_next(std::shared_ptr<const user::Kernel> kernel) {
  stop_.request_stop();
  next_ = std::move(kernel);
  stage_ = next_ && next_->source.files.empty() ? Stage::trusted : Stage::untried;
}

Preset LiveKernel::preset_with_next() const {
  Preset preset = preset_;
  if (aside_) {
    use_kernel(preset, aside_->kernel);
    for (const Parameter& parameter : aside_->parameters.type().parameters) {
      if (parameter.is_argument())
        preset.parameters[parameter.name] = aside_->parameters[parameter.name];
    }
  }
  use_kernel(preset, next_);
  return preset;
}

void LiveKernel::start_trial() {
  const KernelJob job{next_, preset_with_next().parameters, session_.size(),
                      session_.engine().device().value()};
  stop_ = {};
  trial_.start(
      [&trials = trials_, job, stop = stop_.get_token()] { trials.try_kernel(job, stop); });
  stage_ = Stage::on_trial;
  since_trial_ = {};
}

// While the engine builds, a new frame could only be shown without its result. And on a CPU the
// video would take its cores from the compiler.
bool LiveKernel::needs_pause() const {
  if (!next_ || stage_ == Stage::untried) return false;
  const std::optional<cl::Device> device = session_.engine().device();
  return stage_ == Stage::trusted || (device && is_cpu(*device) && since_trial_.seconds() < 1);
}

bool LiveKernel::can_advance() const {
  return next_ && session_.frame() && !trial_.is_busy() && session_.engine().wait_until_ready(0);
}

void LiveKernel::advance() try {
  if (!can_advance() || !session_.engine().open()) return;
  if (stage_ == Stage::untried) return start_trial();
  if (std::exchange(stage_, Stage::trusted) == Stage::on_trial) finish_trial();
  if (!session_.engine().build(user::parameters_of(next_))) return;
  note_crashes_of(next_->source.name);
  preset_ = preset_with_next();
  session_.hold_back(nullptr);
  next_.reset();
  aside_.reset();
  problem_.clear();
} catch (const FilterFault& fault) {
  if (std::exchange(next_, nullptr) == preset_.kernel) set_aside();
  report(fault.what(), fault.log);
}

void LiveKernel::finish_trial() try { trial_.join(); } catch (const FilterFault&) {
  throw;
} catch (const std::exception& error) {
  throw FilterFault(
      fmt::format("{}: it could not be tried ({})", next_->source.name, error.what()));
}

void LiveKernel::set_aside() {
  aside_ = preset_;
  use_kernel(preset_, nullptr);
}

void LiveKernel::withdraw(const FilterFault& fault) {
  set_aside();
  report(fault.what(), fault.log);
}

void LiveKernel::report(const std::string& line, const std::vector<std::string>& log) {
  problem_ = log;
  problem_.insert(problem_.begin(), line);
}

}  // namespace edgelight::viewer
