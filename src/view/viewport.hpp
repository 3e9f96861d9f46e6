#pragma once

#include "edgelight/image.hpp"

namespace edgelight {

struct Vec {
  double x = 0;
  double y = 0;
  bool operator==(const Vec&) const = default;
  Vec operator+(Vec other) const { return {x + other.x, y + other.y}; }
  Vec operator-(Vec other) const { return {x - other.x, y - other.y}; }
  Vec operator*(double factor) const { return {x * factor, y * factor}; }
};

inline Vec as_vec(Size size) {
  return {static_cast<double>(size.width), static_cast<double>(size.height)};
}

/// A rectangle of the screen, in its pixels, from the top left.
struct Rect {
  Vec from;
  Vec to;
  bool operator==(const Rect&) const = default;
  Vec size() const { return to - from; }
  Vec centre() const { return (from + to) * 0.5; }
  bool contains(Vec at) const {
    return at.x >= from.x && at.y >= from.y && at.x < to.x && at.y < to.y;
  }
};

/// Where a picture lies on the screen, and the part of the screen that may show it.
struct Placement {
  Rect clip;
  Vec corner;       ///< The picture's top left on the screen.
  double zoom = 1;  ///< Screen pixels for each of the picture's.

  Vec picture_from_screen(Vec at) const { return (at - corner) * (1 / zoom); }
  Vec screen_from_picture(Vec at) const { return corner + at * zoom; }
  /// The same sight, shrunk into one cell of the grid.
  Placement grid_cell(int index) const;
};

/// Zoom and pan. It keeps the picture fitted until the user moves it.
class Viewport {
 public:
  Placement place(Size picture, Rect area) const;
  bool is_fitted() const { return fitted_; }

  void fit() { fitted_ = true; }
  /// Keeps the point under `pivot`, a place on the screen, where it is.
  void zoom_to(double zoom, Vec pivot, const Placement& now);
  void pan(Vec screen_pixels, const Placement& now);

 private:
  bool fitted_ = true;
  double zoom_ = 1;
  Vec centre_;  ///< The point of the picture that lies in the middle of the area.
};

}  // namespace edgelight
