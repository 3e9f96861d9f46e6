#pragma once

#include <optional>

#include "cli/command.hpp"
#include "gl/window.hpp"

namespace edgelight::cli {

/// Turns pictures into a stage or a view. It touches OpenGL only for a view or a named path, and is
/// for the thread that made it.
class Renderer {
 public:
  /// Without a stage it composes the preset's view.
  Renderer(const Common& common, std::optional<Stage> stage);

  /// Picks thresholds first, if they are automatic: from this picture alone, or as the next frame
  /// of a stream.
  enum class Sequence { alone, in_stream };
  Image render(const SharedImage& image, Sequence sequence = Sequence::alone);

  /// The options that repeat the thresholds last picked.
  std::string picked_thresholds() const;

 private:
  Pipeline& pipeline() { return bridge_ ? bridge_->route().pipeline() : pipeline_.value(); }

  Preset preset_;
  std::optional<Stage> stage_;
  AutoThresholds auto_thresholds_;
  std::optional<gl::OffscreenContext> context_;
  std::optional<Bridge> bridge_;
  std::optional<Composer> composer_;
  std::optional<Pipeline> pipeline_;
};

}  // namespace edgelight::cli
