#include "view/look.hpp"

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

}  // namespace edgelight
