#include "viewer/inspector.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "viewer/widgets.hpp"

namespace edgelight::viewer {
namespace {

std::vector<std::pair<const char*, std::string>> facts_of(const PixelReport& pixel,
                                                          const Settings& settings) {
  const PixelFacts& facts = pixel.facts;
  const double degrees =
      std::fmod(std::atan2(facts.dy, facts.dx) * 180 / std::numbers::pi + 360, 360);
  std::vector<std::pair<const char*, std::string>> lines{
      {"Pixel", fmt::format("{}, {}", pixel.at.x, pixel.at.y)},
      {"Colour", fmt::format("{}, {}, {}", pixel.colour[0], pixel.colour[1], pixel.colour[2])},
      {"Gradient", fmt::format("dx {}, dy {}", facts.dx, facts.dy)},
      {"Magnitude",
       fmt::format("{:g} at {:.0f}°", std::round(facts.magnitude * 10) / 10, degrees)}};
  if (settings.gray != Gray::none) {
    lines.emplace(lines.begin() + 2, "Gray",
                  fmt::format("{}, blurred {}", pixel.gray, facts.smoothed));
  }
  return lines;
}

std::string verdict_of(const PixelReport& pixel, const Settings& settings) {
  const auto [low, high] = std::minmax(settings.low, settings.high);
  switch (pixel.facts.candidate) {
    case Candidate::flat:
      return fmt::format("No edge: not above the low threshold of {:g}", low);
    case Candidate::suppressed:
      return "No edge: a neighbour across the edge is steeper";
    case Candidate::strong:
      return fmt::format("Edge: above the high threshold of {:g}", high);
    default:
      return pixel.is_edge ? "Edge: weak, but joined to a strong one"
                           : "No edge: weak, and joined to no strong one";
  }
}

}  // namespace

std::string to_text(const PixelReport& pixel, const Settings& settings) {
  std::string lines;
  for (const auto& [name, value] : facts_of(pixel, settings))
    lines += fmt::format("{}: {}\n", name, value);
  return lines + verdict_of(pixel, settings) + '\n';
}

void draw_inspector(const PixelReport& pixel, const Settings& settings) {
  ImGui::BeginTooltip();
  for (const auto& [name, value] : facts_of(pixel, settings)) {
    text(name, theme::muted);
    ImGui::SameLine(em(6));
    text(value);
    if (std::string_view(name) != "Colour") continue;
    ImGui::SameLine();
    legend(pixel.colour, "");
  }
  ImGui::Separator();
  text(verdict_of(pixel, settings), pixel.is_edge ? theme::accent : theme::text);
  ImGui::EndTooltip();
}

}  // namespace edgelight::viewer
