#pragma once

#include "base/names.hpp"
#include "edgelight/image.hpp"

namespace edgelight {

/// All but the first two are made to be hard for hysteresis at thresholds of 50 and 150, with no
/// blur.
enum class Scene {
  photos,        ///< The sample photograph, repeated at its own resolution.
  noise,         ///< Strong edges everywhere.
  serpent,       ///< One weak contour that winds over the whole frame, strong at one end only.
  serpent_down,  ///< Its transpose.
  spiral,
  maze,
  weak_noise,  ///< Weak edges everywhere, and one strong spot.
};
template <>
inline constexpr auto names<Scene> =
    std::array{"photos", "noise", "serpent", "serpent-down", "spiral", "maze", "weak-noise"};

/// Whether the scenes that are weak all over get their one strong spot.
enum class Seeded : bool { no, yes };

/// The same pixels every time. Only `photos` has colour.
Image make_scene(Scene scene, Size size, Seeded seeded = Seeded::yes);

}  // namespace edgelight
