#pragma once

#include <string>
#include <utility>
#include <vector>

#include "gl/window.hpp"

namespace edgelight::viewer {

/// What has happened in the window since it was last asked.
struct Events {
  bool any = false;
  /// Spelt as the help shows them: "F", "?", "Tab", "Ctrl+Shift+C". Characters follow the layout.
  std::vector<std::string> keys;
  std::vector<std::string> dropped;
};

/// Takes the window's events from GLFW, and passes on to Dear ImGui what it needs.
class Input {
 public:
  explicit Input(const gl::Window& window);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// Dear ImGui hangs its own callbacks in front of those it finds. Call this after it has.
  void take_over_keys() const;

  Events take() { return std::exchange(events_, {}); }
  /// Whether the key that shows the original is down.
  bool holds_original() const { return holds_original_; }

 private:
  static Input& of(GLFWwindow* window);
  void on_key(int key, int scancode, int action, int modifiers);

  GLFWwindow* window_;
  Events events_;
  bool holds_original_ = false;
};

}  // namespace edgelight::viewer
