#pragma once

#include <optional>

#include "bench/rounds.hpp"
#include "bench/verdict.hpp"
#include "viewer/session.hpp"

namespace edgelight::viewer {

/// Races the paths on the current picture, one turn for each frame that the window draws.
class Comparison {
 public:
  void start(Session& session, const Preset& preset) {
    wanted_ = session.engine().wanted_path();
    Preset plain{.parameters = preset.parameters,
                 .background = preset.background,
                 .input = session.applied(),
                 .kernel = preset.kernel};
    session.check_tried(preset);
    rounds_.emplace(FrameBench(session.name(), session.frame().value(), plain), real_paths);
    circumstances_.reset();
  }

  bool is_shown() const { return rounds_.has_value(); }
  bool is_running() const { return rounds_ && !rounds_->are_over(); }
  void close() { rounds_.reset(); }

  /// Does nothing while a path's kernels are being built.
  void step(Session& session) {
    Engine& engine = session.engine();
    if (!is_running() || !engine.wait_until_ready(0) || !engine.open()) return;
    if (!circumstances_) circumstances_ = circumstances_of(engine);
    try {
      rounds_->give_turn(engine);
    } catch (const std::exception&) {
      close();
      session.choose_path(wanted_);
      throw;
    }
    session.choose_path(wanted_);
  }

  /// These are for while it is shown.
  const std::vector<Measurement>& rows() const { return rounds_.value().rows(); }
  Circumstances circumstances() const { return circumstances_.value_or(Circumstances()); }

 private:
  std::optional<Rounds> rounds_;
  Path wanted_ = Path::automatic;
  std::optional<Circumstances> circumstances_;
};

}  // namespace edgelight::viewer
