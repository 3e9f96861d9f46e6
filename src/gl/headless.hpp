#pragma once

namespace edgelight::gl {

/// An OpenGL context without a window or a display, through EGL, on a GPU if there is one.
/// It is current on the thread that made it.
class HeadlessContext {
 public:
  /// Throws Error if no driver gives one.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* device);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace edgelight::gl
