#include "viewer/session.hpp"

#include <utility>

#include "image/convert.hpp"

namespace edgelight::viewer {
namespace {

bool same_gradients(Settings a, const Settings& b) {
  a.low = b.low;
  a.high = b.high;
  return a == b;
}

}  // namespace

void Session::set_frame(Frame frame, const Feed& from) {
  bridge_.set_source(frame.image);
  if (from.name() != name_ || !moves(from.kind())) auto_thresholds_.reset();
  frame_ = std::move(frame);
  name_ = from.name();
  kind_ = from.kind();
  has_results_ = false;
  stale_ = true;
}

void Session::choose_path(Path path) {
  bridge_.choose(path);
  has_results_ = false;
  stale_ = true;
}

void Session::reclaim_bridge(Path path) {
  bridge_.set_source(frame_.image);
  choose_path(path);
}

bool Session::update(Preset& preset, bool always) {
  if (const std::optional<Path> path = std::exchange(next_path_, std::nullopt)) choose_path(*path);
  if (!frame_.image) return false;
  Settings& settings = preset.settings;
  const bool regraded = !same_gradients(settings, computed_);
  const bool turned_auto =
      !std::exchange(was_auto_, preset.auto_thresholds) && preset.auto_thresholds;
  const bool new_gradients = std::exchange(stale_, false) || regraded || turned_auto;
  if (!always && !new_gradients && settings == computed_ &&
      stages_with_edges(preset.look.view) == computed_stages_)
    return false;

  compute(settings, preset.look.view);
  if (!new_gradients) return true;
  histogram_ = bridge_.route().pipeline().analyzer().histogram();
  if (!preset.auto_thresholds) return true;
  if (regraded || turned_auto) auto_thresholds_.reset();
  auto_thresholds_.apply(histogram_, settings);
  if (settings != computed_) compute(settings, preset.look.view);
  return true;
}

void Session::compute(const Settings& settings, View view) {
  // Noted first, so that a failure is not tried again until something changes.
  has_results_ = false;
  computed_ = settings;
  computed_stages_ = stages_with_edges(view);
  const Kernels::Recording recording(bridge_.route().pipeline().kernels());
  timer_.begin_frame();
  bridge_.run(
      {settings, computed_stages_, Analyze::yes, [this](Phase phase) { timer_.after(phase); }});
  timer_.add_launches(recording.launches());
  has_results_ = true;
}

void Session::draw(const Look& look, const Placement& placement, int screen_height) {
  timer_.time_drawing([&] { composer_.draw(bridge_.route(), look, placement, screen_height); });
}

Image Session::edges() const { return bridge_.route().result(Stage::edges).read(); }

PixelReport Session::inspect(Point at) {
  const Image pixel = converted(frame_.image->crop(at, {1, 1}), PixelFormat::rgba);
  const auto bytes = pixel.bytes();
  std::array<std::uint8_t, 4> edge{};
  gl::attach(GL_READ_FRAMEBUFFER, reader_, bridge_.route().result(Stage::edges).id());
  glReadPixels(at.x, at.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, edge.data());
  gl::attach(GL_READ_FRAMEBUFFER, reader_, 0);
  return {at,
          {bytes[0], bytes[1], bytes[2]},
          gray_of(bytes, gray_weights(computed_.gray, PixelFormat::rgba)),
          bridge_.route().pipeline().analyzer().inspect(at, integer_thresholds(computed_)),
          edge[0] != 0};
}

}  // namespace edgelight::viewer
