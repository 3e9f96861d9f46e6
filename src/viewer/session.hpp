#pragma once

#include <optional>

#include "engine/engine.hpp"
#include "source/feed.hpp"
#include "view/composer.hpp"
#include "view/preset.hpp"
#include "viewer/frame_timer.hpp"

namespace edgelight::viewer {

/// Everything about one pixel.
struct PixelReport {
  Pixel pixel;
  Explanation explanation;
  std::string stored;  ///< The samples under it, if they are deep.
};

/// The frame that is shown, and the window's dealings with the engine. Knows nothing of widgets.
class Session {
 public:
  explicit Session(Engine& engine) : engine_(engine) {}

  /// Throws Error, and keeps the frame it had, if OpenGL cannot hold this one.
  void set_frame(Frame frame, const Feed& from, const Preset& preset);

  /// Takes the results that have come, and asks for what `view` needs if anything has
  /// changed or `always` says so. Sets the thresholds if they are automatic. Never waits for a
  /// histogram, nor more than a moment for the compiler. Returns whether it computed.
  bool update(Preset& preset, View view, bool always);
  /// The same for the preset's view, but waits until has_results() holds and the thresholds stand
  /// still.
  void finish(Preset& preset);
  /// A kernel that has not been tried, or null. With it, update() computes nothing and finish()
  /// throws Error.
  void hold_back(std::shared_ptr<const user::Kernel> kernel) { held_back_ = std::move(kernel); }
  bool holds_back(const Preset& preset) const { return held_back_ && held_back_ == preset.kernel; }
  /// Throws that Error.
  void check_tried(const Preset& preset) const;
  void clock_by(Clocking clocking);

  /// Whether the edges are waiting for the drivers or the compiler.
  bool is_starting() const { return frame_ && !has_failed_ && !has_results(); }
  /// Whether another update() would get further now.
  bool can_go_on() const { return waits_for_engine_ && engine_.wait_until_ready(0); }
  /// Whether it wants a few more frames, only to time them.
  bool is_timing() const { return frames_to_time_ > 0 && has_results(); }
  /// Whether a result is still to come, with a histogram or times to show.
  bool expects_result() const { return engine_.in_flight() > 0; }

  /// The next update() switches, or throws why it cannot.
  void choose_path(Path path);
  Engine& engine() { return engine_; }
  FrameTimer& timer() { return timer_; }

  const std::optional<Frame>& frame() const { return frame_; }
  const Preparation& preparation() const { return preparation_; }
  /// The preset's settings, without those that do not suit this frame.
  const InputSettings& applied() const { return applied_; }
  /// Why some are left out, if they are.
  const std::string& misfit() const { return misfit_; }
  /// See Planner::extent().
  Range extent() { return planner_.extent(frame_.value()); }
  /// Of the prepared picture.
  Size size() const { return preparation_.size_of(frame_.value().size()); }
  double time() const { return frame_ ? frame_->stamp.time : 0; }
  const std::string& name() const { return name_; }
  SourceKind kind() const { return kind_; }
  const Histogram& histogram() const { return histogram_; }

  /// `look` is of the view last updated for. Without results it shows the original.
  void draw(Look look, const Placement& placement, int screen_height);
  /// See Composer::draw_label().
  void draw_label(const Look& look, Rect clip, int pixels, int screen_height) {
    if (has_results() && look.view != View::grid)
      composer_.draw_label(subject().filter, look, clip, pixels, screen_height);
  }

  /// The rest needs this to hold, and blocks.
  bool has_results() const {
    return frame_ && asked_ && asked_->preparation == preparation_ &&
           engine_.holds(*frame_, *asked_);
  }
  Image render(const Look& look);
  Image result() const;
  /// Null unless the view has results, and curves among them. Does not block.
  const Curves* curves() const {
    return has_results() && draws_curves(view_) ? engine_.curves() : nullptr;
  }
  /// Gives nothing while its kernel is being built.
  std::optional<PixelReport> inspect(Point at);

 private:
  /// A frame, and the parameters that something was done with.
  struct Occasion {
    std::uint64_t serial;
    Parameters parameters;
  };

  void plan(const Preset& preset);
  Request request_for(const Parameters& parameters, View view) const;
  void time_anew();
  bool submit(const Request& request, bool is_timed);
  void take_result();
  bool has_histogram_for(const Parameters& parameters) const;
  void pick_thresholds(Preset& preset);
  Subject subject() const {
    return {asked_.value().parameters.type(), size(), engine_.layers(), engine_.curves()};
  }

  Engine& engine_;
  Composer composer_;
  FrameTimer timer_;
  gl::Framebuffer reader_;

  std::optional<Frame> frame_;
  std::string name_;
  SourceKind kind_ = SourceKind::sample;
  std::uint64_t index_ = 0;
  Planner planner_;
  InputSettings applied_;
  Preparation preparation_;
  std::string misfit_;
  std::optional<gl::Texture> plain_;  ///< The frame alone, while it has no results.
  bool has_drawn_ = false;

  // Whether there are results is never noted here: the engine is asked.
  std::optional<Request> asked_;
  View view_ = View::edges;
  bool has_failed_ = false;  ///< It is not tried again until the request or the frame changes.
  bool waits_for_engine_ = false;
  std::shared_ptr<const user::Kernel> held_back_;
  std::optional<Path> early_choice_;
  Clocking clocking_ = Clocking::flowing;
  std::optional<Path> timed_path_;
  int frames_to_time_ = 0;

  std::uint64_t first_serial_ = 0;  ///< Results of earlier frames are another source's.
  Histogram histogram_;
  std::optional<Occasion> counted_;  ///< For the histogram.
  AutoThresholds auto_thresholds_;
  std::optional<Occasion> picked_;  ///< As automatic thresholds last left them.
};

}  // namespace edgelight::viewer
