#pragma once

#include <map>
#include <tuple>

#include "gl/pass.hpp"
#include "interop/route.hpp"
#include "view/look.hpp"
#include "view/viewport.hpp"

namespace edgelight {

/// Draws views of a route's results with shaders/view.frag. The route has to have run the view's
/// stages_for().
class Composer {
 public:
  Composer();

  /// Into the bound framebuffer, which is `screen_height` pixels high and has its top row last.
  void draw(const Route& route, const Look& look, const Placement& placement, int screen_height);

  /// At the source's own size. Blocks.
  Image render(const Route& route, const Look& look);

 private:
  enum class Shader { photo, lines, thin, overlay, direction, hysteresis };
  /// Across the filters for lines and for photographs.
  struct Taps {
    int lines;
    int photo;
    bool thumbnail;  ///< Every other tap is left out.
  };
  static Taps taps_for(double footprint, int thickness, bool in_grid);
  struct Screen {
    int height;
    bool top_row_first;
    bool in_grid = false;
  };
  void draw(const Route& route, const Look& look, const Placement& placement, Screen screen);
  void draw_one(const Route& route, const Look& look, const Placement& placement, Screen screen);
  const gl::Pass& use(Shader shader, Taps taps, std::initializer_list<const gl::Texture*> textures);
  const gl::Pass& use_for(const Route& route, const Look& look, Taps taps);

  std::map<std::tuple<Shader, int, int, bool>, gl::Pass> passes_;
  gl::Object<glGenSamplers, glDeleteSamplers> linear_;
  gl::Framebuffer offscreen_;
};

}  // namespace edgelight
