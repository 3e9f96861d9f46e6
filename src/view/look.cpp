#include "view/look.hpp"

#include <algorithm>

namespace edgelight {

std::vector<Stage> stages_for(View view) {
  using enum Stage;
  switch (view) {
    case View::source:
      return {};
    case View::gray:
      return {gray};
    case View::blur:
      return {blur};
    case View::magnitude:
      return {magnitude};
    case View::direction:
      return {magnitude, direction};
    case View::thin:
      return {thin};
    case View::hysteresis:
      return {candidates, strong, edges};
    case View::grid:
      return {gray, blur, magnitude, direction, thin, candidates, strong, edges};
    default:
      return {edges};
  }
}

std::vector<Stage> stages_with_edges(View view) {
  std::vector<Stage> stages = stages_for(view);
  if (std::ranges::count(stages, Stage::edges) == 0) stages.push_back(Stage::edges);
  return stages;
}

}  // namespace edgelight
