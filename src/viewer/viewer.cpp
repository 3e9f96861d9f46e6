#include "viewer/viewer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "base/text.hpp"
#include "edgelight/error.hpp"
#include "viewer/actions.hpp"
#include "viewer/fonts.hpp"
#include "viewer/gui.hpp"
#include "viewer/input.hpp"
#include "viewer/panels.hpp"
#include "viewer/saving.hpp"
#include "viewer/theme.hpp"

namespace edgelight::viewer {
namespace {

// Dear ImGui lays out in one frame what it shows in the next, and widgets act a frame late.
constexpr int frames_to_settle = 3;
// How soon Ctrl+C in the terminal, or the end of a message, is noticed.
constexpr double idle_seconds = 0.25;
// And a kernel that has been saved.
constexpr double watch_seconds = 0.1;
// A histogram that comes late is shown with the next frame, or after this long if none comes.
constexpr double result_seconds = 0.05;

void clear_screen() {
  const ImVec4 colour = theme::vector(theme::canvas);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClearColor(colour.x, colour.y, colour.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

/// The loop: events, then whatever they made necessary.
class Viewer {
 public:
  Viewer(const Launch& launch, gl::Window& window, Engine& engine, Deck& deck, Messages& messages)
      : launch_(launch),
        input_(window),
        gui_(window, launch.scale),
        messages_(messages),
        session_(engine),
        app_{window, deck, session_, messages_, *launch.trials, launch.preset} {
    input_.take_over_keys();
    app_.sight.every_frame = launch.frames.has_value();
    if (launch.demo_step) app_.demo.emplace(app_, *launch.demo_step - 1);
  }

  std::optional<Image> run() {
    // A save that was confirmed just before Ctrl+Q is still carried out.
    while ((confirm_dialog_ || !app_.window.should_close()) && !interrupted()) {
      go_on_recording(app_, &Recording::keep_up);
      if (!wait_for_work()) continue;
      const bool computed = update();
      draw(computed);
      if (launch_.frames && count_frame(*launch_.frames)) return app_.window.screenshot();
      present();
    }
    return std::nullopt;
  }

  /// Finishes a recording. Throws if that fails, or a save has just failed, which may not have been
  /// seen.
  void close() {
    const auto& message = messages_.current();
    const bool has_just_failed = message && message->is_loss && message->age.seconds() < 1;
    if (app_.recording) launch_.notice(app_.recording->finish());
    if (has_just_failed) throw Error(message->text);
  }

 private:
  bool is_restless() const {
    return (app_.sight.every_frame && session_.has_results()) || session_.can_go_on() ||
           session_.is_timing() ||
           (app_.demo && app_.demo->is_animated() && session_.has_results()) ||
           app_.kernel.can_advance();
  }

  void hold_playback(bool unseen) {
    app_.deck.feed().mailbox().control([=](Playback& playback) { playback.unseen = unseen; });
  }

  /// How long to wait for an event, in seconds.
  double patience(bool expects_result) {
    if (!unseen_ && (frames_due_ > 0 || is_restless())) return 0;
    if (expects_result) return result_seconds;
    return app_.kernel.file().empty() ? idle_seconds : watch_seconds;
  }

  /// Returns whether a frame has to be drawn.
  bool wait_for_work() {
    const bool unseen = app_.window.is_minimised() && !confirm_dialog_ && !app_.sight.every_frame &&
                        !app_.recording;
    if (unseen != std::exchange(unseen_, unseen)) hold_playback(unseen);
    const bool expects_result =
        !unseen && session_.expects_result() && session_.engine().wait_until_ready(0);
    const Stopwatch waited;
    gl::Window::take_events(patience(expects_result));
    const Events events = input_.take();
    handle(events);
    if (app_.kernel.watch() || events.any) frames_due_ = frames_to_settle;
    if (app_.dialog.take_answer()) frames_due_ = frames_to_settle;
    if (unseen) return false;
    if (app_.demo)
      app_.messages.attempt([&] {
        if (app_.demo->advance(app_)) frames_due_ = frames_to_settle;
      });
    const bool has_news = app_.deck.take_news();
    if (messages_.expire() || has_news)
      frames_due_ =
          std::max(frames_due_, has_news && !moves(app_.deck.feed().kind()) ? frames_to_settle : 1);
    // What has waited for the compiler may be a tooltip, which takes a frame to find its size.
    if (session_.can_go_on() && app_.sight.inspector) frames_due_ = frames_to_settle;
    const bool due =
        frames_due_ > 0 || is_restless() || (expects_result && waited.seconds() >= result_seconds);
    frames_due_ = std::max(frames_due_ - 1, 0);
    return due;
  }

  void handle(const Events& events) {
    if (!events.dropped.empty() && !app_.demo) open_all(app_, events.dropped);
    const bool typing = app_.dialog.is_open() || ImGui::GetIO().WantTextInput;
    app_.sight.original = input_.holds_original() && !typing;
    for (const std::string& key : events.keys) {
      if (key == "Ctrl+Q") {
        app_.window.ask_to_close();
      } else if (app_.dialog.is_open()) {
        // It has to see the characters that came before this key.
        if (key == "Enter") confirm_dialog_ = true;
        if (key == "Escape") app_.dialog.cancel();
      } else if (key == "Escape") {
        escape();
      } else if (app_.demo && key != "F11") {
        app_.demo->press(app_, key);
      } else if (const auto action = std::ranges::find(actions(), key, &Action::key);
                 action != actions().end() && !typing) {
        action->trigger(app_);
      }
    }
  }

  void escape() {
    if (Gui::close_popups()) return;
    if (app_.demo) return std::exchange(app_.demo, std::nullopt)->end(app_);
    if (std::exchange(app_.sight.sheet, Sheet::none) != Sheet::none ||
        std::exchange(app_.sight.cropping, false) || std::exchange(app_.sight.measuring, false))
      return;
    if (app_.comparison.is_shown()) return app_.comparison.close();
    if (app_.window.is_full_screen()) app_.window.toggle_full_screen();
  }

  void take_frame() {
    Feed& feed = app_.deck.feed();
    const std::string problem = feed.mailbox().status().problem;
    if (std::optional<Frame> frame = feed.mailbox().take()) {
      try {
        session_.set_frame(std::move(*frame), feed, app_.preset);
        is_fresh_ = true;
        app_.window.set_title(printable(title_of(feed.name())) + " - edgelight");
      } catch (const Error& error) {
        feed.mailbox().report(fmt::format("{}: {}", feed.name(), error.what()));
      }
      started_ = true;
    } else if (!problem.empty() && !session_.frame() &&
               (launch_.frames || (!started_ && app_.deck.count() == 1))) {
      throw Error(problem);
    }
  }

  Look shown_look() const {
    Look look = app_.preset.look;
    if (app_.sight.original) look.view = View::source;
    return look;
  }

  void build_kernel() {
    if (app_.kernel.next() == nullptr) return;
    app_.kernel.advance();
    if (app_.kernel.next() != nullptr) return;
    frames_due_ = frames_to_settle;
    if (const std::vector<std::string>& lines = app_.kernel.problem();
        launch_.frames && !lines.empty())
      throw FilterFault(lines.front(), {lines.begin() + 1, lines.end()});
  }

  bool update() {
    if (!app_.kernel.needs_pause() || !session_.has_results()) take_frame();
    if (launch_.frames && !session_.misfit().empty())
      throw Error(title_of(session_.name()) + ": " + session_.misfit());
    bool computed = false;
    const auto compute = [&] {
      if (app_.comparison.is_running() && !session_.is_starting()) frames_due_ = frames_to_settle;
      app_.comparison.step(session_);
      build_kernel();
      // The frames that count have their automatic thresholds.
      if (launch_.frames && frames_shown_ == 1) session_.finish(app_.preset);
      // A GPU's copies go on behind the host's back, so the diagram has to wait for them.
      const bool has_diagram = app_.demo ? app_.demo->has_diagram() : app_.sight.diagram;
      session_.clock_by(has_diagram ? Clocking::phase_by_phase : Clocking::flowing);
      computed = session_.update(app_.preset, shown_look().view, app_.sight.every_frame);
      if (app_.pending_copy && !session_.is_starting()) std::exchange(app_.pending_copy, nullptr)();
    };
    // Without a device or a path there is nothing to go on with.
    try {
      compute();
    } catch (const FilterFault& fault) {
      if (launch_.frames) throw;
      app_.kernel.withdraw(fault);
      frames_due_ = frames_to_settle;
    } catch (const std::exception& error) {
      if (launch_.frames || !session_.engine().device()) throw;
      messages_.complain(describe(error));
    }
    return computed;
  }

  void draw_controls() {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    if (app_.demo || !app_.sight.controls) Gui::close_popups();
    if (app_.demo) return draw_canvas(app_, {0, 0}, {screen.x, screen.y - app_.demo->draw(app_)});
    const float top = app_.sight.controls ? draw_menu_bar(app_) : 0;
    ImVec2 end(screen.x - (app_.sight.controls ? draw_side_panel(app_, top) : 0), screen.y);
    if (app_.sight.diagram) end.y -= draw_diagram(app_, {0, top}, end);
    draw_canvas(app_, {0, top}, end);
    // One sheet at a time.
    if (app_.dialog.is_open()) {
      app_.dialog.draw();
    } else if (app_.sight.sheet != Sheet::none) {
      draw_help(app_);
    } else if (app_.comparison.is_shown()) {
      draw_comparison(app_);
    }
  }

  void draw(bool computed) {
    // Widgets may change the view; what they ask for is computed in the next frame.
    const Look look = shown_look();
    const Preset before = app_.preset;
    gui_.begin_frame(app_.demo.has_value());
    draw_controls();
    if (!Gui::has_pending_input() && std::exchange(confirm_dialog_, false) && app_.dialog.is_open())
      app_.dialog.confirm();
    if (app_.preset.input.crop != before.input.crop ||
        app_.preset.input.resize != before.input.resize) {
      app_.sight.viewport.fit();
      app_.sight.ruler.reset();
    }
    if (app_.preset != before || fonts::are_stale() || Gui::has_pending_input())
      frames_due_ = frames_to_settle;

    if (session_.has_results()) record(look, computed);
    clear_screen();
    const int height = app_.window.pixel_size().height;
    session_.draw(look, app_.sight.placement, height);
    if (app_.sight.controls || app_.demo)
      session_.draw_label(look, app_.sight.placement.clip,
                          static_cast<int>(ImGui::GetFontSize() * app_.window.pixels_per_point()),
                          height);
    Gui::end_frame();
  }

  void record(Look look, bool computed) {
    look.transparent = false;
    if (!app_.recording || (!computed && look == recorded_look_ && !app_.recording->is_empty()))
      return;
    recorded_look_ = look;
    // A frame that fails is left out, and the recording goes on.
    messages_.attempt([&] {
      Image picture = session_.render(look);
      go_on_recording(app_, [&](Recording& recording) {
        recording.add(std::move(picture),
                      session_.applied().pixel_aspect(session_.frame().value().stamp.pixel_aspect));
      });
    });
  }

  /// Returns whether that was the last one.
  bool count_frame(int wanted) {
    // The frames before the first that counts let the layout settle.
    if (!session_.has_results() || (app_.demo && !app_.demo->is_ready(app_)) ||
        ++frames_shown_ < frames_to_settle)
      return false;
    return frames_shown_ - frames_to_settle + 1 >= wanted;
  }

  void present() {
    app_.window.present(app_.sight.vsync);
    // A video that has just been opened waits for the kernels.
    has_waited_ |= is_fresh_ && session_.is_starting();
    if (session_.is_starting() || !std::exchange(is_fresh_, false)) return;
    hold_playback(false);
    if (std::exchange(has_waited_, false)) return;
    double& latency = app_.sight.latency_seconds;
    const double now = Seconds(Clock::now() - session_.frame().value().stamp.captured).count();
    latency = now < latency / 2 || latency == 0 ? now : std::lerp(latency, now, 0.1);
  }

  const Launch& launch_;
  bool started_ = false;  ///< A picture has come.
  Input input_;
  Gui gui_;
  Messages& messages_;
  Session session_;
  App app_;

  int frames_due_ = frames_to_settle;
  int frames_shown_ = 0;
  bool unseen_ = false;
  bool is_fresh_ = false;
  bool has_waited_ = false;  ///< The fresh frame, for the compiler.
  bool confirm_dialog_ = false;
  Look recorded_look_;
};

}  // namespace

std::optional<Image> show(const Launch& launch) {
  // Loading the OpenCL drivers takes as long as opening the window.
  [[maybe_unused]] const auto drivers = std::async(std::launch::async, [&] {
    launch.trials->screen_drivers();
    all_devices();
  });
  gl::Window window(launch.size, gl::Window::Visible::yes);
  Messages messages;
  Engine engine({.device = launch.options.device,
                 .path = launch.options.path,
                 .notice =
                     [&](const std::string& line) {
                       launch.notice(line);
                       if (engine.path()) messages.complain(line);
                     },
                 .device_notice =
                     [&](const std::string& line) {
                       launch.notice(line);
                       messages.complain(line);
                     },
                 .trials = launch.trials,
                 .on_ready = gl::Window::wake,
                 .pinning = Pinning::at_once});
  Deck deck({launch.mode, launch.preset.background, engine.pool(), Haste::real_time, launch.span},
            gl::Window::wake);
  if (const std::string left_out = deck.open(launch.sources); !left_out.empty()) {
    launch.notice(left_out);
    messages.complain(left_out);
  }
  Viewer viewer(launch, window, engine, deck, messages);
  std::optional<Image> last_frame = viewer.run();
  viewer.close();
  return last_frame;
}

}  // namespace edgelight::viewer
