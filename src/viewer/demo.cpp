#include "viewer/demo.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "view/captions.hpp"
#include "view/kernel_choice.hpp"
#include "viewer/panels.hpp"
#include "viewer/viewer.hpp"
#include "viewer/widgets.hpp"

namespace edgelight::viewer {
namespace {

struct DemoStep {
  enum class Topic { stage, high, low, copying, sharing, race };
  Topic topic;
  View view;
  double seconds;
  const char* title = nullptr;    ///< Otherwise the view's name,
  const char* caption = nullptr;  ///< and its explanation.

  bool sweeps() const { return topic == Topic::low || topic == Topic::high; }
};
using Topic = DemoStep::Topic;

constexpr std::array<DemoStep, demo_steps> script{{
    {Topic::stage, View::source, 7, "Canny's edge detector",
     "It finds the outlines in a picture in five stages, here live on every frame"},
    {Topic::stage, View::gray, 6, "1. Gray"},
    {Topic::stage, View::blur, 6, "2. Blur"},
    {Topic::stage, View::magnitude, 6, "3. Gradient"},
    {Topic::stage, View::direction, 6, "3. Gradient, and its direction"},
    {Topic::stage, View::thin, 7, "4. Non-maximum suppression"},
    {Topic::stage, View::hysteresis, 12, "5. Hysteresis",
     "Two thresholds sort pixels into strong and weak; weak ones stay only if they join a strong "
     "one"},
    {Topic::high, View::hysteresis, 12, "The high threshold",
     "It decides which edges there are: each needs one pixel above it"},
    {Topic::low, View::hysteresis, 12, "The low threshold",
     "It decides how far an edge is followed from there, and where it breaks off"},
    {Topic::stage, View::edges, 7},
    {Topic::copying, View::overlay, 11, "Between OpenGL and OpenCL",
     "After the upload, the plain path copies each frame twice to the kernels, and twice back"},
    {Topic::sharing, View::overlay, 11},
    {Topic::race, View::overlay, 9, "The race",
     "Each path gets the same frames for the same time; the longest bar wins"},
}};

/// Goes up to a multiple of itself, and down to a part, in each step's time.
double swept(double threshold, double part_done, double reach) {
  return std::round(threshold * std::pow(reach, std::sin(2 * std::numbers::pi * part_done)));
}

/// The captions are about the usual Canny, so only the thresholds are the user's. For a source that
/// was not made for them, the default ones would show little.
Preset preset_for_talk(const Preset& users, const std::string& source) {
  Preset preset{.look = {.thickness = 2, .mirror = users.look.mirror},
                .background = users.background,
                .input = users.input};
  const Parameters usual = preset.parameters;
  for (const char* name : {"low", "high"})
    preset.parameters[name] =
        users.parameters[name] / canny::type().threshold_gain(users.parameters);
  preset.auto_thresholds =
      users.auto_thresholds || (preset.parameters == usual && source != lights_name);
  return preset;
}

void draw_dots(int step) {
  const ImVec2 first = ImGui::GetCursorScreenPos() + ImVec2(em(0.2F), em(0.5F));
  for (int dot = 0; dot < demo_steps; ++dot) {
    ImGui::GetWindowDrawList()->AddCircleFilled(
        first + ImVec2(em(0.55F) * static_cast<float>(dot), 0), em(0.16F),
        theme::packed(dot == step ? theme::accent : theme::pressed));
  }
  ImGui::Dummy({em(0.55F) * demo_steps, em(1)});
}

}  // namespace

Demo::Demo(App& app, int step)
    : users_preset_(app.preset),
      users_kernel_file_(app.kernel.file()),
      users_path_(app.session.engine().wanted_path()) {
  app.kernel.use(nullptr);
  app.deck.feed().mailbox().control([](Playback& playback) { playback.paused = false; });
  app.sight.viewport.fit();
  app.sight.sheet = Sheet::none;
  app.sight.inspector = app.sight.measuring = app.sight.cropping = false;
  preset_ = preset_for_talk(users_preset_, app.deck.feed().name());
  go_to(app, step);
}

void Demo::end(App& app) const {
  app.comparison.close();
  app.preset = users_preset_;
  app.kernel.adopt();
  if (!users_kernel_file_.empty() && users_kernel_file_ != app.kernel.file())
    app.messages.attempt([&] { app.kernel.open(users_kernel_file_); });
  app.session.choose_path(users_path_);
}

void Demo::go_to(App& app, int step) {
  step_ = (step + demo_steps) % demo_steps;
  seconds_ = 0;
  app.preset = preset_;
  app.preset.look.view = script.at(step_).view;
  app.comparison.close();
  const Topic topic = script.at(step_).topic;
  const Path path = topic == Topic::copying   ? Path::readback
                    : topic == Topic::sharing ? shared_path_.value_or(users_path_)
                                              : users_path_;
  if (path != app.session.engine().wanted_path()) app.session.choose_path(path);
}

void Demo::press(App& app, std::string_view key) {
  if (key == "Space") is_held_ = !is_held_;
  if (key == "Right" || key == "Left") go_to(app, step_ + (key == "Right" ? 1 : -1));
}

void Demo::find_shared_path(App& app) {
  for (const Path path : {Path::external, Path::share}) {
    const std::optional<std::string> obstacle = app.session.engine().obstacle(path);
    if (!obstacle) return;
    why_not_shared_ = *obstacle;
    if (!obstacle->empty()) continue;
    shared_path_ = path;
    app.session.choose_path(path);
    break;
  }
  has_tried_paths_ = true;
}

bool Demo::is_ready(App& app) const {
  const Topic topic = script.at(step_).topic;
  return app.session.has_results() && (topic != Topic::sharing || has_tried_paths_) &&
         (topic != Topic::race || (app.comparison.is_shown() && !app.comparison.is_running()));
}

bool Demo::has_diagram() const {
  const Topic topic = script.at(step_).topic;
  return topic == Topic::copying || topic == Topic::sharing;
}

bool Demo::is_animated() const { return script.at(step_).sweeps(); }

bool Demo::advance(App& app) {
  const DemoStep& step = script.at(step_);
  const double passed = since_advance_.lap_us() / 1e6;
  if (is_ready(app)) seconds_ += std::min(passed, 0.5);
  if (seconds_ >= step.seconds && !is_held_) {
    go_to(app, step_ + 1);
    return true;
  }
  // A sweep starts from the thresholds that were picked.
  if (step.sweeps() && app.preset.auto_thresholds && app.session.has_results()) {
    app.session.finish(app.preset);
    preset_.parameters = app.preset.parameters;
    app.preset.auto_thresholds = false;
  }
  if (step.sweeps() && !app.preset.auto_thresholds) {
    using enum Parameter::Role;
    const auto [low, high] =
        std::minmax({preset_.parameters[low_threshold], preset_.parameters[high_threshold]});
    const double part = seconds_ / step.seconds;
    app.preset.parameters[low_threshold] =
        step.topic == Topic::low ? std::min(swept(low, part, 2.4), high) : low;
    app.preset.parameters[high_threshold] =
        step.topic == Topic::high ? std::clamp(swept(high, part, 2.4), low, max_threshold) : high;
  }
  if (!app.session.has_results()) return false;
  const bool tries_paths = step.topic == Topic::sharing && !has_tried_paths_;
  const bool starts_race = step.topic == Topic::race && !app.comparison.is_shown();
  if (tries_paths) find_shared_path(app);
  if (starts_race) app.comparison.start(app.session, app.preset);
  return tries_paths || starts_race;
}

std::pair<std::string, std::string> Demo::title_and_caption(App& app) const {
  const DemoStep& step = script.at(step_);
  std::string title = step.title != nullptr ? step.title : label_of(step.view);
  std::string caption =
      fmt::format("{}.", step.caption != nullptr ? step.caption : explanation_of(step.view));
  using enum Parameter::Role;
  if (step.sweeps())
    title += fmt::format(
        ": {:.0f}",
        app.preset.parameters[step.topic == Topic::low ? low_threshold : high_threshold]);
  if (step.topic == Topic::race && is_ready(app))
    caption = verdict_on(app.comparison.rows(), app.comparison.circumstances()).front();
  if (step.topic != Topic::sharing) return {title, caption};
  if (!has_tried_paths_) return {"Sharing", "Trying whether this machine can..."};
  if (shared_path_)
    return {"Sharing",
            fmt::format("{}, so the pixels stay where they are.", way_of(*shared_path_))};
  return {"This machine cannot share",
          fmt::format("Sharing would save those four copies, but here {}.", why_not_shared_)};
}

float Demo::draw(App& app) const {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const Topic topic = script.at(step_).topic;
  const bool races = topic == Topic::race && app.comparison.is_shown();
  const float lines = 2 + (topic == Topic::race ? real_paths.size() : 0);
  float height =
      std::round(lines * ImGui::GetTextLineHeightWithSpacing() +
                 2 * ImGui::GetStyle().WindowPadding.y + (screen.x < em(46) ? em(1) : 0));
  ImGui::SetNextWindowPos({0, screen.y - height});
  ImGui::SetNextWindowSize({screen.x, height});
  ImGui::Begin("caption", nullptr,
               fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoInputs);
  const auto [title, caption] = title_and_caption(app);
  heading(title, theme::accent);
  const std::string hint = is_held_     ? "held; Space goes on"
                           : step_ == 0 ? "Space holds, arrows step, Escape ends"
                                        : "";
  go_to_right(em(0.55F) * demo_steps + ImGui::CalcTextSize(hint.c_str()).x +
              ImGui::GetStyle().ItemSpacing.x);
  text(hint, theme::muted);
  ImGui::SameLine();
  draw_dots(step_);
  wrapped_text(caption, theme::text);
  if (races) draw_race(app.comparison, true);
  ImGui::End();
  if (has_diagram()) height += draw_diagram(app, {0, 0}, {screen.x, screen.y - height});
  return height;
}

}  // namespace edgelight::viewer
