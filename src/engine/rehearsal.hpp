#pragma once

#include "engine/processor.hpp"

namespace edgelight {

/// The same on every machine.
Image noise_picture(PixelFormat format, Size size);

/// A small job that launches the same kernels as a real one, on a test picture, and has nothing to
/// do with OpenGL. Building alone would not do: PoCL compiles a kernel again at its first launch,
/// and some drivers compile wrongly.
class Rehearsal {
 public:
  explicit Rehearsal(const Job& real);

  /// Builds what is missing and, unless the device is `trusted`, runs it. If any of it is new, the
  /// results have to be the known ones. Throws if the device fails.
  void run(Kernels& kernels, bool trusted) const;

  bool uses_images() const;

 private:
  /// What decides which kernel reads or writes a surface.
  struct Kind {
    PixelFormat format;
    bool is_image;
  };
  void check(const Queue& queue, const Frame& frame, const Job& job, Processor& processor,
             const std::optional<Histogram>& histogram) const;

  FrameFormat format_;
  std::vector<Kind> planes_;
  std::vector<std::pair<Output, Kind>> targets_;
  Preparation preparation_;
  Parameters parameters_;
  bool counts_;
  bool traces_;
};

/// Patches of many shades with some noise: strong edges, weak ones, and none.
Frame test_picture(FrameFormat format);

}  // namespace edgelight
