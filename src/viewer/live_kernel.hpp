#pragma once

#include <stop_token>

#include "viewer/session.hpp"

namespace edgelight::viewer {

/// Follows a kernel's file while it is edited. A new version takes the place of the preset's only
/// once it has come through a trial and been built, so the last good one keeps running.
class LiveKernel {
 public:
  /// Starts from a preset's kernel, or from Canny.
  LiveKernel(Preset& preset, Session& session, Trials& trials);
  LiveKernel(const LiveKernel&) = delete;
  LiveKernel& operator=(const LiveKernel&) = delete;
  ~LiveKernel() { stop_.request_stop(); }

  /// The same again, after another preset has been loaded.
  void adopt();
  /// Any kernel of a file that can be run, or the one with this name.
  void open(const fs::path& file, const std::string& name = "");
  /// One that has no file, or null for Canny.
  void use(std::shared_ptr<const user::Kernel> kernel);

  /// Looks at the file a few times a second. Returns whether there is anything new to show.
  bool watch();
  /// Brings a new version a step nearer to the preset, and does not wait.
  void advance();
  /// Whether that would get anywhere now.
  bool can_advance() const;
  /// The preset's kernel has failed, and Canny takes over until it is saved again.
  void withdraw(const FilterFault& fault);

  /// A new version that is on its way, or null.
  const user::Kernel* next() const { return next_.get(); }
  /// Whether a video should stand still for that.
  bool needs_pause() const;
  /// Empty unless one is followed.
  const fs::path& file() const { return file_; }
  /// The file's kernels, but for the one that was last chosen.
  std::vector<std::string> other_names() const;
  /// Why the newest version does not run: a line, and then any of the compiler's.
  const std::vector<std::string>& problem() const { return problem_; }

 private:
  enum class Stage { untried, on_trial, trusted };

  void load(const user::KernelSource& source);
  void set_next(std::shared_ptr<const user::Kernel> kernel);
  /// Puts Canny in the preset, and keeps the kernel's sliders for its next version.
  void set_aside();
  void start_trial();
  void finish_trial();
  Preset preset_with_next() const;
  void report(const std::string& line, const std::vector<std::string>& log = {});

  Preset& preset_;
  Session& session_;
  Trials& trials_;
  fs::path file_;
  std::string name_;
  std::vector<std::string> names_;
  std::optional<user::KernelSource> seen_;
  Stopwatch since_look_;
  std::shared_ptr<const user::Kernel> next_;
  Stage stage_ = Stage::untried;
  std::optional<Preset> aside_;  ///< For its sliders.
  std::vector<std::string> problem_;
  Stopwatch since_trial_;
  std::stop_source stop_;
  Background trial_;
};

}  // namespace edgelight::viewer
