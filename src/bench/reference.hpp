#pragma once

#include "edgelight/image.hpp"
#include "edgelight/settings.hpp"

namespace edgelight {

/// Canny in the plainest way, on the host. It shares no code with the kernels, so that a benchmark
/// can check what it has timed on a machine without OpenCV.
Image reference_edges(ImageView image, const Settings& settings);

}  // namespace edgelight
