#include "view/viewport.hpp"

#include <algorithm>
#include <cmath>

#include "view/look.hpp"

namespace edgelight {
namespace {

constexpr double min_zoom = 1.0 / 64;
constexpr double max_zoom = 256;

}  // namespace

Placement Placement::grid_cell(int index) const {
  const Vec size = clip.size() * (1.0 / grid_side);
  const int row = index / grid_side;
  const Vec from = clip.from + Vec{size.x * (index % grid_side), size.y * row};
  const Vec gutter{1, 1};
  return {{from + gutter, from + size - gutter},
          from + (corner - clip.from) * (1.0 / grid_side),
          zoom / grid_side};
}

Placement Viewport::place(Size picture, Rect area) const {
  const Vec size = as_vec(picture);
  const double fitting = std::min({area.size().x / size.x, area.size().y / size.y, max_zoom});
  const double zoom = fitted_ ? std::max(fitting, 1e-6) : zoom_;
  // The picture cannot be pushed out of sight.
  const Vec centre =
      fitted_ ? size * 0.5
              : Vec{std::clamp(centre_.x, 0.0, size.x), std::clamp(centre_.y, 0.0, size.y)};
  const Vec corner = area.centre() - centre * zoom;
  return {area, {std::round(corner.x), std::round(corner.y)}, zoom};
}

void Viewport::zoom_to(double zoom, Vec pivot, const Placement& now) {
  fitted_ = false;
  zoom_ = std::clamp(zoom, std::min(min_zoom, now.zoom), max_zoom);
  centre_ = now.picture_from_screen(pivot) + (now.clip.centre() - pivot) * (1 / zoom_);
}

void Viewport::pan(Vec screen_pixels, const Placement& now) {
  fitted_ = false;
  zoom_ = now.zoom;
  centre_ = now.picture_from_screen(now.clip.centre() - screen_pixels);
}

}  // namespace edgelight
