#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/actions.hpp"
#include "viewer/inspector.hpp"
#include "viewer/measuring.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace edgelight::viewer {
namespace {

constexpr double zoom_per_notch = 1.25;
constexpr double outline_from_zoom = 8;

/// Dear ImGui counts in points, and the picture is placed in the framebuffer's pixels.
class Canvas {
 public:
  Canvas(App& app, ImVec2 from, ImVec2 to)
      : app_(app),
        look_(app.preset.look),
        scale_(app.window.pixels_per_point()),
        area_{pixels_from_points(from), pixels_from_points(to)},
        size_(app.session.size()),
        placement_(app.sight.viewport.place(size_, area_)) {}

  void draw() {
    ImGui::InvisibleButton("picture", points_from_pixels(area_.size()),
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
    take_mouse();
    placement_ = app_.sight.placement = app_.sight.viewport.place(size_, area_);
    if (app_.sight.original) return;
    if (!app_.session.has_results()) return inspect();
    if (look_.view == View::wipe) draw_wipe();
    if (const Curves* curves = app_.session.curves()) Measuring(app_, *curves, placement_).draw();
    inspect();
  }

 private:
  Vec pixels_from_points(ImVec2 at) const { return {at.x * scale_, at.y * scale_}; }
  ImVec2 points_from_pixels(Vec at) const {
    return {static_cast<float>(at.x / scale_), static_cast<float>(at.y / scale_)};
  }
  Vec mouse() const { return pixels_from_points(ImGui::GetIO().MousePos); }

  bool in_grid() const {
    return look_.view == View::grid && !app_.sight.original && app_.session.has_results();
  }

  /// The placement of the cell that holds a point, or of the whole.
  Placement placement_at(Vec at) const {
    for (int cell = 0; in_grid() && std::cmp_less(cell, grid_views.size()); ++cell) {
      if (placement_.grid_cell(cell).clip.contains(at)) return placement_.grid_cell(cell);
    }
    return placement_;
  }

  double wipe_x() const { return placement_.screen_from_picture({look_.wipe * size_.width, 0}).x; }

  /// The pixels between two points of the picture as it is shown.
  Region between(Vec from, Vec to) const {
    const auto span = [](double a, double b, double side) {
      const auto line = [=](double at) {
        return static_cast<int>(std::lround(std::clamp(at, 0.0, side)));
      };
      return std::pair(line(std::min(a, b)), line(std::max(a, b)) - line(std::min(a, b)));
    };
    const auto [x, width] = span(from.x, to.x, size_.width);
    const auto [y, height] = span(from.y, to.y, size_.height);
    return {{x, y}, {width, height}};
  }

  /// Returns whether a crop is being dragged.
  bool take_crop() {
    Sight& sight = app_.sight;
    const Vec at = placement_.picture_from_screen(mouse());
    if (ImGui::IsItemActivated() && (sight.cropping || ImGui::GetIO().KeyShift) && !in_grid()) {
      sight.cropping = true;
      sight.crop_start = at;
    }
    if (!sight.cropping) sight.crop_start.reset();
    if (!sight.crop_start) return false;
    const Region shown = between(*sight.crop_start, at);
    Region part = shown;
    if (look_.mirror) part.corner.x = size_.width - part.corner.x - part.size.width;
    const Region crop =
        app_.session.preparation().frame_from_prepared(part, app_.session.frame().value().size());
    if (ImGui::IsItemActive()) {
      draw_crop(shown, to_text(crop));
      return true;
    }
    sight.cropping = false;
    constexpr double least_drag = 4;  // Less is a click.
    if (shown.size.area() > 0 &&
        std::min(shown.size.width, shown.size.height) * placement_.zoom >= least_drag)
      app_.preset.input.crop = crop;
    return true;
  }

  void draw_crop(Region shown, const std::string& words) const {
    const Vec corner{1.0 * shown.corner.x, 1.0 * shown.corner.y};
    const ImVec2 from = points_from_pixels(placement_.screen_from_picture(corner));
    const ImVec2 to =
        points_from_pixels(placement_.screen_from_picture(corner + as_vec(shown.size)));
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(from, to, theme::packed(theme::accent, 40));
    list.AddRect(from, to, theme::packed(theme::accent), 0, 0, em(0.12F));
    plate(words, from + ImVec2(em(0.3F), em(0.3F)), {0, 0});
  }

  void take_mouse() {
    const ImGuiIO& io = ImGui::GetIO();
    Viewport& viewport = app_.sight.viewport;
    const bool near_wipe =
        look_.view == View::wipe && std::abs(mouse().x - wipe_x()) < em(1) * scale_;
    bool& drags_wipe = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("drags wipe"));
    if (ImGui::IsItemActivated()) drags_wipe = near_wipe;
    if (ImGui::IsItemHovered() && near_wipe) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);

    if (take_crop()) return;
    if (const Curves* curves = app_.session.curves();
        curves != nullptr && Measuring(app_, *curves, placement_).take_mouse())
      return;
    if (ImGui::IsItemActive() && drags_wipe) {
      look_.wipe = std::clamp(placement_.picture_from_screen(mouse()).x / size_.width, 0.0, 1.0);
    } else if (ImGui::IsItemActive() && !ImGui::IsItemActivated() &&
               (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
      viewport.pan(pixels_from_points(io.MouseDelta) * (in_grid() ? grid_side : 1), placement_);
    } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
      const Vec pivot =
          placement_.screen_from_picture(placement_at(mouse()).picture_from_screen(mouse()));
      viewport.zoom_to(placement_.zoom * std::pow(zoom_per_notch, io.MouseWheel), pivot,
                       placement_);
    }
  }

  void inspect() {
    if (!ImGui::IsItemHovered()) return;
    const Placement own = placement_at(mouse());
    const Vec exact = own.picture_from_screen(mouse() + Vec{0.5, 0.5});
    const Vec shown{std::floor(exact.x), std::floor(exact.y)};
    const Point at{static_cast<int>(look_.mirror ? size_.width - 1 - shown.x : shown.x),
                   static_cast<int>(shown.y)};
    if (!size_.contains(at)) return;
    app_.sight.hovered = at;
    if (!app_.session.has_results() || !app_.sight.inspector || ImGui::IsItemActive()) return;
    if (own.zoom >= outline_from_zoom) {
      ImGui::GetBackgroundDrawList()->AddRect(
          points_from_pixels(own.screen_from_picture(shown)),
          points_from_pixels(own.screen_from_picture(shown + Vec{1, 1})),
          theme::packed(theme::high));
    }
    app_.messages.attempt([&] {
      if (const std::optional<PixelReport> report = app_.session.inspect(at))
        draw_inspector(*report, points_from_pixels(area_.centre()));
    });
  }

  void draw_wipe() const {
    if (wipe_x() < area_.from.x || wipe_x() > area_.to.x) return;
    const ImVec2 top =
        points_from_pixels({std::round(wipe_x()), std::max(placement_.corner.y, area_.from.y)});
    const ImVec2 bottom =
        points_from_pixels({std::round(wipe_x()),
                            std::min(placement_.screen_from_picture(as_vec(size_)).y, area_.to.y)});
    const ImVec2 middle(top.x, (top.y + bottom.y) / 2);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(top - ImVec2(em(0.06F), 0), bottom + ImVec2(em(0.06F), 0),
                       theme::packed(theme::accent));
    list.AddCircleFilled(middle, em(0.8F), theme::packed(theme::accent));
    for (const float side : {-1.F, 1.F}) {
      list.AddTriangleFilled(
          middle + ImVec2(side * em(0.55F), 0), middle + ImVec2(side * em(0.15F), side * em(0.3F)),
          middle + ImVec2(side * em(0.15F), -side * em(0.3F)), theme::packed(theme::canvas));
    }
  }

  App& app_;
  Look& look_;
  double scale_;
  Rect area_;
  Size size_;
  Placement placement_;
};

void draw_kernel_problem(App& app, ImVec2 from, ImVec2 to) {
  const std::vector<std::string>& lines = app.kernel.problem();
  if (lines.empty()) return;
  ImGui::SetNextWindowPos({from.x + em(1), to.y - em(3)}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({to.x - from.x - em(2), 0},
                                      {to.x - from.x - em(2), (to.y - from.y) / 2});
  ImGui::Begin(
      "problem", nullptr,
      fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  wrapped_text(lines.front(), theme::warning);
  for (std::size_t at = 1; at < lines.size(); ++at) wrapped_text(lines[at], theme::text);
  wrapped_text(app.preset.kernel ? "The last good kernel runs until you save it again."
                                 : "Canny runs until you save it again.");
  for (const std::string& name : app.kernel.other_names()) {
    if (ImGui::Button(fmt::format("Run {} instead", name).c_str()))
      app.messages.attempt([&] { app.kernel.open(fs::path(app.kernel.file()), name); });
  }
  ImGui::End();
}

void draw_notices(App& app, ImVec2 from, ImVec2 to) {
  const float middle = (from.x + to.x) / 2;
  const float max_width = to.x - from.x - em(3);
  const std::string problem = app.deck.feed().mailbox().status().problem;
  if (!problem.empty()) {
    plate(problem, {middle, from.y + em(1)}, {0.5F, 0}, theme::warning, max_width);
  } else if (!app.session.frame() || app.session.name() != app.deck.feed().name()) {
    plate("Loading " + title_of(app.deck.feed().name()), {middle, from.y + em(1)}, {0.5F, 0},
          theme::muted, max_width);
  } else if (app.sight.cropping && !app.sight.crop_start) {
    plate("Drag over the part to keep; Escape cancels", {middle, from.y + em(1)}, {0.5F, 0},
          theme::text, max_width);
  } else if (app.sight.measuring && !app.sight.ruler && draws_curves(app.preset.look.view)) {
    plate("Drag from one edge to another; Escape ends", {middle, from.y + em(1)}, {0.5F, 0},
          theme::text, max_width);
  } else if (!app.session.misfit().empty()) {
    plate("Left out here: " + app.session.misfit(), {middle, from.y + em(1)}, {0.5F, 0},
          theme::warning, max_width);
  }
  if (const user::Kernel* next = app.kernel.next();
      next != nullptr && app.session.engine().device()) {
    plate("Compiling " + next->source.name, {middle, from.y + em(3.5F)}, {0.5F, 0}, theme::text,
          max_width);
  } else if (app.session.is_starting()) {
    plate(app.session.engine().device() ? "Compiling the kernels; they are kept for the next time"
                                        : "Starting OpenCL",
          {middle, from.y + em(3.5F)}, {0.5F, 0}, theme::text, max_width);
  }
  if (const auto& message = app.messages.current()) {
    plate(message->text, {middle, to.y - em(1)}, {0.5F, 1},
          message->is_error ? theme::warning : theme::text, max_width);
  }
  if (app.recording)
    plate("Recording", {to.x - em(0.6F), from.y + em(0.6F)}, {1, 0}, theme::warning);
}

}  // namespace

void draw_canvas(App& app, ImVec2 from, ImVec2 to) {
  app.sight.hovered.reset();
  if (to.x <= from.x || to.y <= from.y) return;
  ImGui::SetNextWindowPos(from);
  ImGui::SetNextWindowSize(to - from);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("canvas", nullptr,
               fixed_window | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
  if (app.session.frame()) Canvas(app, from, to).draw();
  draw_notices(app, from, to);
  ImGui::End();
  draw_kernel_problem(app, from, to);
}

}  // namespace edgelight::viewer
