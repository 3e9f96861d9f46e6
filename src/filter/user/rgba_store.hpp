#pragma once

#include "compute/kernels.hpp"
#include "filter/user/binding.hpp"

namespace edgelight::user {

enum class Alpha { kept, opaque };

/// Any picture into an RGBA surface of its size. Does not wait.
void copy_pixels(Kernels& kernels, const Surface& from, const Surface& to, Alpha alpha);

inline bool is_rgba_image(const Surface& surface) {
  return surface.is_image() && surface.format() == PixelFormat::rgba;
}

/// RGBA pixels on the device, in the form that foreign code asks for. No call waits.
class RgbaStore {
 public:
  RgbaStore(Kernels& kernels, Form form) : kernels_(kernels), form_(form) {}

  /// Takes a picture's size and pixels.
  const Surface& fill(const Surface& from);
  /// Takes this size. A new one leaves the pixels undefined.
  const Surface& fit(Size size);
  void copy_to(const Surface& target, Alpha alpha);
  Form form() const { return form_; }
  const Surface& surface() const { return surface_; }

 private:
  Kernels& kernels_;
  Form form_;
  Surface surface_;
  /// A CPU's kernels take ten times as long for a texel as for a word, so its images are copied
  /// whole from and to these rows.
  Surface detour_;
};

}  // namespace edgelight::user
