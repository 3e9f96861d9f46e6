#pragma once

#include <future>
#include <memory>

#include "base/files.hpp"
#include "source/frames.hpp"

namespace edgelight {

/// Whether a name ends in .mkv, .mp4 or .mov.
bool is_video_name(const fs::path& path);
/// The same, or whether it is that of numbered pictures (frames/%05d.png).
bool can_record_as(const fs::path& path);

/// Writes frames on another thread, one behind the caller. Every call throws what writing threw.
class Recorder {
 public:
  /// Pictures are numbered from 1.
  Recorder(const fs::path& path, double frames_per_second, IfExists if_exists);

  /// Waits for the frame before, so that none is lost.
  void add(Frame frame);
  void finish();

  const fs::path& path() const { return path_; }
  int frames() const { return frames_; }

 private:
  fs::path path_;
  std::unique_ptr<FrameWriter> writer_;
  std::future<void> writing_;
  int frames_ = 0;
};

}  // namespace edgelight
