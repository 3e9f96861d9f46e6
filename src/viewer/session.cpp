#include "viewer/session.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/fail.hpp"
#include "prepare/prepare_on_host.hpp"
#include "prepare/samples.hpp"
#include "view/plain_texture.hpp"

namespace edgelight::viewer {
namespace {

// Kernels from the cache come within this time. Showing the original meanwhile would be a flicker,
// and each frame that is drawn meanwhile puts the first edges off.
constexpr double patience_seconds = 0.1;

/// Repeats `attempt` as long as the engine gets ready for it soon. If the engine is still busy with
/// an earlier call, that is a long task, and it waits only if `even_if_busy`.
bool patiently(Engine& engine, bool even_if_busy, const std::function<bool()>& attempt) {
  const bool waits = even_if_busy || engine.wait_until_ready(0);
  for (const Stopwatch waited; !attempt();) {
    if (!waits || !engine.wait_until_ready(patience_seconds - waited.seconds())) return false;
  }
  return true;
}

}  // namespace

void Session::set_frame(Frame frame, const Feed& from, const Preset& preset) {
  gl::check_texture_size(frame.size());
  ++index_;
  if (from.name() != name_ || !moves(from.kind())) {
    index_ = 0;
    counted_.reset();
    first_serial_ = frame.serial;
    planner_ = {};
    timed_path_.reset();
  }
  // A video's frame has one number, however it is reached.
  if (from.plays())
    index_ = std::llround(std::max(frame.stamp.time, 0.0) * from.mailbox().status().nominal_rate);
  frame_ = std::move(frame);
  name_ = from.name();
  kind_ = from.kind();
  plain_.reset();
  has_failed_ = false;
  plan(preset);
}

void Session::plan(const Preset& preset) {
  const Frame& frame = frame_.value();
  applied_ = preset.input;
  applied_.steady &= moves(kind_);
  misfit_.clear();
  Preparation planned;
  // The range is tried on its own first, so that it does not fall with the crop.
  const auto try_plan = [&](const InputSettings& settings) {
    try {
      const Preparation tried = planner_.plan(frame, settings, preset.background);
      gl::check_texture_size(tried.size_of(frame.size()));
      planned = tried;
      return true;
    } catch (const Error& error) {
      misfit_ = error.what();
      return false;
    }
  };
  if (!try_plan({.range = applied_.range})) applied_.range = RangeRule::automatic;
  if (!try_plan(applied_)) {
    applied_.crop.reset();
    applied_.resize.reset();
    try_plan(applied_);
  }
  if (std::exchange(preparation_, planned) == planned) return;
  counted_.reset();
  picked_.reset();
  plain_.reset();
  has_failed_ = false;
}

Request Session::request_for(const Parameters& parameters, View view) const {
  Request request = live_request(parameters, view);
  request.preparation = preparation_;
  request.index = index_;
  request.clocking = clocking_;
  return request;
}

void Session::clock_by(Clocking clocking) {
  if (std::exchange(clocking_, clocking) != clocking) timed_path_.reset();
}

// A choice waits until some path is open, so that there is one to stay with if it fails.
void Session::choose_path(Path path) {
  early_choice_ = engine_.device() ? std::nullopt : std::optional(path);
  if (early_choice_) return;
  engine_.choose(path);
  timed_path_.reset();
  has_failed_ = false;
}

void Session::take_result() {
  const std::optional<Result> result = engine_.receive();
  timer_.end_frame(result, engine_.in_flight());
  if (!result || !result->histogram || result->serial < first_serial_ ||
      result->preparation != preparation_)
    return;
  if (!has_histogram_for(result->parameters)) auto_thresholds_.reset();
  histogram_ = *result->histogram;
  counted_ = {result->serial, result->parameters};
}

bool Session::has_histogram_for(const Parameters& parameters) const {
  return counted_ && counted_->parameters.agree(parameters, parameters.type().histogram_depends_on);
}

void Session::pick_thresholds(Preset& preset) {
  Parameters& parameters = preset.parameters;
  if (!preset.auto_thresholds) picked_.reset();
  if (!preset.auto_thresholds || !has_histogram_for(parameters)) return;
  // A preset that is loaded brings thresholds of its own.
  const bool starts_anew = !picked_ || picked_->parameters != parameters;
  if (starts_anew) auto_thresholds_.reset();
  if (starts_anew || picked_->serial != counted_->serial) {
    auto_thresholds_.apply(histogram_, parameters);
    picked_ = {counted_->serial, parameters};
  }
}

bool Session::update(Preset& preset, View view, bool always) {
  if (frame_) plan(preset);
  // First, so that has_results() speaks of this view whatever happens below.
  if (view != std::exchange(view_, view) && asked_) {
    asked_ = request_for(asked_->parameters, view);
    timed_path_.reset();
    has_failed_ = false;
  }
  // Opening a path takes a while, so the picture comes first.
  waits_for_engine_ = frame_.has_value();
  if (!frame_ || !has_drawn_ || !patiently(engine_, false, [&] { return engine_.open(); }))
    return false;
  if (early_choice_) {
    choose_path(*early_choice_);
    return false;
  }
  waits_for_engine_ = false;
  if (holds_back(preset)) return false;
  try {
    while (engine_.has_result() || engine_.in_flight() >= Engine::depth) take_result();
    pick_thresholds(preset);
    Request request = request_for(preset.parameters, view);
    const bool is_same =
        asked_ && asked_->parameters == request.parameters && asked_->preparation == preparation_;
    has_failed_ &= is_same;
    if (has_failed_) return false;
    // The comparison of paths takes results that were meant for here.
    const bool lost_histogram =
        is_same && request.histogram && !expects_result() &&
        !(has_histogram_for(request.parameters) && counted_->serial == frame_->serial);
    if (std::exchange(timed_path_, engine_.path()) != engine_.path() || (!is_same && !moves(kind_)))
      time_anew();
    const bool only_times = is_same && is_timing() && !always;
    if (is_same && is_timing()) --frames_to_time_;
    request.again = only_times || always || lost_histogram;
    return submit(request, is_same || moves(kind_) || frames_to_time_ == 0) && !only_times;
  } catch (const std::exception&) {
    has_failed_ = true;
    throw;
  }
}

// A still picture is computed only in part when a setting changes, so a few whole frames follow
// once that is over. A huge one is timed as it comes.
void Session::time_anew() {
  constexpr int enough_frames = 5;
  constexpr std::size_t too_many_pixels = 1 << 24;
  timer_.start_anew();
  frames_to_time_ = moves(kind_) || size().area() > too_many_pixels ? 0 : enough_frames;
}

bool Session::submit(const Request& request, bool is_timed) {
  asked_ = request;
  Submitted submitted{};
  waits_for_engine_ = !patiently(engine_, !plain_, [&] {
    submitted = engine_.submit(frame_.value(), request);
    return submitted != Submitted::not_ready;
  });
  if (!waits_for_engine_) plain_.reset();
  if (submitted == Submitted::started && is_timed) timer_.begin_frame();
  return submitted == Submitted::started;
}

void Session::check_tried(const Preset& preset) const {
  if (holds_back(preset)) fail("{} is still being tried", preset.kernel->source.name);
}

void Session::finish(Preset& preset) {
  check_tried(preset);
  has_drawn_ = true;
  has_failed_ = false;
  do {
    while (!engine_.wait_until_ready(1)) {
    }
    while (expects_result()) take_result();
    update(preset, preset.look.view, false);
  } while (is_starting() || expects_result());
}

void Session::draw(Look look, const Placement& placement, int screen_height) {
  if (!frame_) return;
  if (has_results()) {
    timer_.time_drawing([&] {
      const std::size_t shaders = composer_.shader_count();
      composer_.draw(subject(), look, placement, screen_height);
      return composer_.shader_count() == shaders;
    });
    return;
  }
  if (!plain_) plain_ = plain_texture(*frame_, preparation_);
  look.view = View::source;
  composer_.draw({no_filter(), size(), [&](Output) -> const gl::Texture& { return *plain_; }}, look,
                 placement, screen_height);
  has_drawn_ = true;
}

Image Session::render(const Look& look) {
  const gl::Texture canvas(PixelFormat::rgba, size());
  composer_.render(subject(), look, canvas);
  return canvas.read();
}

Image Session::result() const { return engine_.texture(subject().filter.result()).read(); }

std::optional<PixelReport> Session::inspect(Point at) {
  const Frame& frame = frame_.value();
  const Image source = prepare_on_host(frame, preparation_, {at, {1, 1}});
  std::array<std::uint8_t, 4> shown{};
  gl::attach(GL_READ_FRAMEBUFFER, reader_, engine_.texture(subject().filter.result()).id());
  glReadPixels(at.x, at.y, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, shown.data());
  gl::attach(GL_READ_FRAMEBUFFER, reader_, 0);
  const auto rgb = source.bytes();
  const Pixel pixel{at, {rgb[0], rgb[1], rgb[2]}, {shown[0], shown[1], shown[2]}};
  std::optional<Explanation> explanation = engine_.explain(pixel, asked_.value().parameters);
  waits_for_engine_ = !explanation;
  if (!explanation) return std::nullopt;
  const Point under = preparation_.frame_from_prepared(at, frame.size());
  return PixelReport{pixel, std::move(*explanation),
                     !frame.format.is_deep()
                         ? ""
                         : fmt::format("{}{}", is_yuv(frame.format.layout) ? "YUV " : "",
                                       fmt::join(stored_sample_texts(frame, under), ", "))};
}

}  // namespace edgelight::viewer
