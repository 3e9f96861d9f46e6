#pragma once

#include <optional>

#include "base/files.hpp"
#include "edgelight/image.hpp"

namespace edgelight {

/// The zlib stream of an edge map's PNG rows, each behind a filter byte of 0. Gives nothing unless
/// the picture is gray and every pixel is 0 or 255.
///
/// An edge map is runs of two values, so nothing has to be searched for. Coding the runs directly
/// is several times as fast as a general compressor, and the result is no larger.
std::optional<Bytes> deflate_edge_map(ImageView image);

}  // namespace edgelight
