#pragma once

#include <string_view>

#include "base/stopwatch.hpp"
#include "edgelight/options.hpp"
#include "view/preset.hpp"

namespace edgelight::viewer {

struct App;

/// The talk: Canny's stages, its two thresholds, and the paths, each for a few seconds and round
/// and round. It has the preset and the path to itself until it ends.
class Demo {
 public:
  /// `step` counts from 0.
  Demo(App& app, int step);
  /// Gives back the settings and the path that the user had.
  void end(App& app) const;

  /// Space, Left and Right.
  void press(App& app, std::string_view key);
  /// Sets what is to be shown now. Returns whether that has changed.
  bool advance(App& app);
  /// Whether it changes from frame to frame.
  bool is_animated() const;
  bool has_diagram() const;
  /// Whether the step has all that it is to show.
  bool is_ready(App& app) const;

  /// The caption and whatever goes with it, at the foot of the screen. Returns their height.
  float draw(App& app) const;

 private:
  void go_to(App& app, int step);
  void find_shared_path(App& app);
  std::pair<std::string, std::string> title_and_caption(App& app) const;

  Preset users_preset_;
  fs::path users_kernel_file_;  ///< The preset lacks it while it has no good version.
  Path users_path_;
  Preset preset_;  ///< That the steps start from.
  int step_ = 0;
  double seconds_ = 0;  ///< For which the step has been in sight.
  Stopwatch since_advance_;
  bool is_held_ = false;

  bool has_tried_paths_ = false;
  std::optional<Path> shared_path_;
  std::string why_not_shared_;
};

}  // namespace edgelight::viewer
