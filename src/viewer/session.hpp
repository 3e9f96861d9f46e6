#pragma once

#include <optional>

#include "interop/bridge.hpp"
#include "source/feed.hpp"
#include "view/composer.hpp"
#include "view/preset.hpp"
#include "viewer/frame_timer.hpp"

namespace edgelight::viewer {

/// Everything about one pixel.
struct PixelReport {
  Point at;
  Colour colour;
  int gray;
  PixelFacts facts;
  bool is_edge;
};

/// The picture that is shown and what has been computed from it. Knows nothing of widgets.
class Session {
 public:
  Session(const Options& options, Bridge::Notice notice) : bridge_(options, std::move(notice)) {}

  /// Throws Error, and keeps the picture it had, if OpenGL cannot hold this one.
  void set_frame(Frame frame, const Feed& from);

  /// Computes what the preset's view needs, if anything has changed or `always` says so. Sets the
  /// thresholds if they are automatic. Returns whether it computed.
  bool update(Preset& preset, bool always);

  /// The next update() switches, or throws why it cannot.
  void ask_for_path(Path path) { next_path_ = path; }
  Bridge& bridge() { return bridge_; }
  FrameTimer& timer() { return timer_; }

  /// Drawing, rendering and inspecting need this to hold.
  bool has_results() const { return has_results_; }
  const Frame& frame() const { return frame_; }
  Size size() const { return frame_.image->size(); }
  const std::string& name() const { return name_; }
  SourceKind kind() const { return kind_; }
  const Histogram& histogram() const { return histogram_; }

  /// `look` is of the view last updated for, or of one that needs no more than the edges.
  void draw(const Look& look, const Placement& placement, int screen_height);
  /// These block.
  Image render(const Look& look) { return composer_.render(bridge_.route(), look); }
  Image edges() const;
  PixelReport inspect(Point at);

  /// Makes the bridge take the picture again, after someone else has used it.
  void reclaim_bridge(Path path);

 private:
  void choose_path(Path path);
  void compute(const Settings& settings, View view);

  Bridge bridge_;
  Composer composer_;
  FrameTimer timer_;
  gl::Framebuffer reader_;
  AutoThresholds auto_thresholds_;
  Frame frame_;
  std::string name_;
  SourceKind kind_ = SourceKind::sample;
  Histogram histogram_;

  std::optional<Path> next_path_;
  bool has_results_ = false;
  bool stale_ = false;
  Settings computed_;
  std::vector<Stage> computed_stages_;
  bool was_auto_ = false;
};

}  // namespace edgelight::viewer
