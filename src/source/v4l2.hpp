#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "source/capture.hpp"

// FFmpeg's V4L2 input cannot take padded rows, tells neither the range nor the frames that were
// lost, and lists metadata nodes as cameras. So the buffers come straight from the driver.

namespace edgelight {

struct CameraInfo {
  fs::path device;
  std::string name;
  std::vector<CameraMode> modes;
  std::string obstacle;  ///< Why it cannot be used, if it cannot even be asked.
};

/// The capture devices in /dev. Asks each what it can do, and starts none.
std::vector<CameraInfo> list_cameras();

/// Throws Error with the cause and the cure.
std::unique_ptr<Capture> start_capture(const fs::path& device, const ModeWish& wish);

}  // namespace edgelight
