#include <algorithm>
#include <cmath>
#include <numeric>

#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace edgelight::viewer {
namespace {

constexpr int bars = 64;

// A little more than a step from black to white gives without blur.
double range_of(const Settings& settings) {
  return (settings.norm == Norm::l1 ? 1000 : 750) * aperture_gain(settings.aperture);
}

/// The plot's axis goes by the square root, because thresholds are mostly low.
struct Axis {
  ImVec2 corner;
  ImVec2 size;
  double range;

  float x_of(double magnitude) const {
    return corner.x + size.x * static_cast<float>(std::sqrt(std::min(magnitude / range, 1.0)));
  }
  double magnitude_at(float x) const {
    return range * std::pow(std::clamp((x - corner.x) / size.x, 0.F, 1.F), 2);
  }
};

void draw_bars(const Histogram& histogram, const Axis& axis, const Settings& settings) {
  const auto magnitude_of = [&](int bar) {
    return axis.magnitude_at(axis.corner.x + axis.size.x * static_cast<float>(bar) / bars);
  };
  const auto bin_of = [&](int bar) {
    return std::min(static_cast<int>(magnitude_of(bar) / histogram.bin_width), histogram_bins - 2);
  };
  std::array<double, bars> heights{};
  for (int bar = 0; bar < bars; ++bar) {
    // At least two bins: L1 magnitudes are always even.
    const int from = bin_of(bar);
    const int count = std::max(bin_of(bar + 1) - from, 2);
    const auto first = histogram.counts.begin() + from;
    heights.at(bar) = std::log1p(std::reduce(first, first + count, 0.0) / count);
  }
  const double tallest = std::max(std::ranges::max(heights), 1.0);
  const auto [low, high] = std::minmax(settings.low, settings.high);
  for (int bar = 0; bar < bars; ++bar) {
    const double middle = (magnitude_of(bar) + magnitude_of(bar + 1)) / 2;
    const ImU32 colour = middle > high  ? theme::packed(theme::high, 130)
                         : middle > low ? theme::packed(theme::low, 130)
                                        : theme::packed(theme::pressed);
    const float bottom = axis.corner.y + axis.size.y;
    const float top =
        bottom - static_cast<float>(heights.at(bar) / tallest) * (axis.size.y - em(0.5F));
    ImGui::GetWindowDrawList()->AddRectFilled(
        {std::round(axis.x_of(magnitude_of(bar))), top},
        {std::round(axis.x_of(magnitude_of(bar + 1))), bottom}, colour);
  }
}

void draw_handle(const Axis& axis, double threshold, Colour colour) {
  const float x = std::round(axis.x_of(threshold));
  const float half_width = std::round(em(0.07F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled({x - half_width, axis.corner.y}, {x + half_width, axis.corner.y + axis.size.y},
                     theme::packed(colour));
  list.AddCircleFilled({x, axis.corner.y + em(0.3F)}, em(0.33F), theme::packed(colour));
}

/// Dragging anywhere in the plot moves the handle that was nearer at the press.
bool draw_plot(const Histogram& histogram, Settings& settings) {
  const Axis axis{ImGui::GetCursorScreenPos(),
                  {std::max(ImGui::GetContentRegionAvail().x, 1.F), em(4.5F)},
                  range_of(settings)};
  ImGui::InvisibleButton("histogram", axis.size);
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  const float mouse = ImGui::GetIO().MousePos.x;
  bool& drags_high = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("drags high"));
  if (ImGui::IsItemActivated()) {
    drags_high = (mouse > (axis.x_of(settings.low) + axis.x_of(settings.high)) / 2) ==
                 (settings.high >= settings.low);
  }
  const bool dragged = ImGui::IsItemActive();
  if (dragged) (drags_high ? settings.high : settings.low) = std::round(axis.magnitude_at(mouse));

  ImGui::GetWindowDrawList()->AddRectFilled(axis.corner, axis.corner + axis.size,
                                            theme::packed(theme::well), em(0.25F));
  if (!histogram.counts.empty()) draw_bars(histogram, axis, settings);
  draw_handle(axis, settings.low, theme::low);
  draw_handle(axis, settings.high, theme::high);
  return dragged;
}

bool threshold_slider(const char* name, double& threshold, double range, Colour colour) {
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, theme::packed(colour, 200));
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, theme::packed(colour));
  const bool changed =
      slider(name, threshold, range, threshold == std::floor(threshold) ? "%.0f" : "%.2f");
  ImGui::PopStyleColor(2);
  return changed;
}

}  // namespace

void draw_threshold_section(App& app) {
  section("Thresholds");
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                       std::max(ImGui::GetContentRegionAvail().x - em(3.7F), 0.F));
  action_check_box(app, "Automatic thresholds", "Auto");

  Settings& settings = app.preset.settings;
  bool moved = draw_plot(app.session.histogram(), settings);
  moved |= threshold_slider("Low", settings.low, range_of(settings), theme::low);
  moved |= threshold_slider("High", settings.high, range_of(settings), theme::high);
  if (moved) app.preset.auto_thresholds = false;
}

}  // namespace edgelight::viewer
