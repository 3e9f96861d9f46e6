#include <algorithm>
#include <cmath>

#include "viewer/actions.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace edgelight::viewer {
namespace {

void draw_overlay_controls(Look& look) {
  label("Colour");
  ImVec4 colour = theme::vector(look.colour);
  if (ImGui::ColorEdit3("##colour", &colour.x,
                        ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions)) {
    const auto byte = [](float part) { return static_cast<std::uint8_t>(std::lround(part * 255)); };
    look.colour = {byte(colour.x), byte(colour.y), byte(colour.z)};
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
  if (int percent = static_cast<int>(std::lround(look.opacity * 100)); ImGui::SliderInt(
          "##opacity", &percent, 0, 100, "%d%% opaque", ImGuiSliderFlags_AlwaysClamp)) {
    look.opacity = percent / 100.0;
  }
}

void draw_view_section(Look& look) {
  std::array<const char*, names<View>.size()> labels{};
  std::ranges::transform(values_of<View>(), labels.begin(),
                         [](View view) { return label_of(view); });
  choose(combo, "View", look.view, labels);
  if (look.view == View::overlay) draw_overlay_controls(look);
  if (look.view <= View::wipe) {
    label("Thickness");
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, theme::packed(theme::selected));
    ImGui::SliderInt("##thickness", &look.thickness, 1, max_thickness, "%d px",
                     ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopStyleColor();
  }
  if (look.view == View::hysteresis) {
    legend(strong_colour, "strong");
    ImGui::SameLine();
    legend(kept_colour, "kept");
    ImGui::SameLine();
    legend(dropped_colour, "dropped");
  }
}

void draw_detector_section(Settings& settings) {
  section("Detector");
  slider("Blur", settings.blur, max_blur, settings.blur > 0 ? "sigma %.1f" : "off (%.1f)");
  const int gain = aperture_gain(settings.aperture);
  if (int index = settings.aperture / 2 - 1;
      segments("Aperture", index, std::array{"3", "5", "7"})) {
    settings.aperture = 2 * index + 3;
    // The thresholds go on meaning the same step in brightness.
    for (double* threshold : {&settings.low, &settings.high}) {
      *threshold =
          std::min(std::round(*threshold * aperture_gain(settings.aperture) / gain), max_threshold);
    }
  }
  choose(segments, "Norm", settings.norm, std::array{"L1", "L2"});
  choose(combo, "Gray", settings.gray,
         std::array{"BT.601, as OpenCV", "BT.709", "Average", "None: in colour"});
}

}  // namespace

float draw_side_panel(App& app, float top) {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = std::round(std::min(em(19), screen.x / 2));
  ImGui::SetNextWindowPos({screen.x - width, top});
  ImGui::SetNextWindowSize({width, screen.y - top});
  ImGui::Begin("panel", nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus);
  draw_source_section(app);
  draw_view_section(app.preset.look);
  draw_threshold_section(app);
  draw_detector_section(app.preset.settings);
  draw_speed_section(app);
  ImGui::End();
  return width;
}

}  // namespace edgelight::viewer
