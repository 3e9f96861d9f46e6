#pragma once

#include <optional>

#include "gl/window.hpp"
#include "source/v4l2.hpp"
#include "source/v4l2_controls.hpp"
#include "viewer/comparison.hpp"
#include "viewer/deck.hpp"
#include "viewer/demo.hpp"
#include "viewer/file_dialog.hpp"
#include "viewer/live_kernel.hpp"
#include "viewer/messages.hpp"
#include "viewer/recording.hpp"
#include "viewer/session.hpp"

namespace edgelight::viewer {

/// In the prepared picture's pixels.
struct Ruler {
  CurvePoint from;
  CurvePoint to;
  double reach;  ///< How far an end goes to meet an edge.
};

enum class Sheet { none, keys, guide };

/// How the user is looking, as opposed to at what.
struct Sight {
  Viewport viewport;
  Placement placement;           ///< As last drawn.
  std::optional<Point> hovered;  ///< The picture's pixel under the cursor.
  bool controls = true;
  Sheet sheet = Sheet::none;
  bool diagram = false;
  bool inspector = false;
  bool cropping = false;            ///< The next drag in the picture crops it.
  std::optional<Vec> crop_start{};  ///< Of that drag, in the picture's pixels as it is shown.
  bool measuring = false;           ///< A drag over curves draws the ruler.
  std::optional<Ruler> ruler{};
  bool original = false;  ///< While its key is held.
  bool vsync = true;
  bool every_frame = false;
  double latency_seconds = 0;  ///< From capture to drawing, smoothed.
};

/// A camera's own controls, while they are shown.
struct CameraPanel {
  std::string name;  ///< Of the source.
  CameraControls camera;
  std::vector<CameraControl> controls;
};

/// What actions and widgets work on. Between frames they remember only what is being dragged.
struct App {
  gl::Window& window;
  Deck& deck;
  Session& session;
  Messages& messages;
  Trials& trials;
  Preset preset;
  LiveKernel kernel{preset, session, trials};
  Sight sight{};
  FileDialog dialog{};
  Comparison comparison{};
  std::optional<Recording> recording{};
  std::function<void()> pending_copy{};  ///< Waits for automatic thresholds.
  std::vector<CameraInfo> cameras{};     ///< As of when a list of them was last opened.
  std::optional<CameraPanel> camera_panel{};
  std::optional<Demo> demo{};
};

}  // namespace edgelight::viewer
