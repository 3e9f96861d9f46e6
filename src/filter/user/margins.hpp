#pragma once

#include "compute/kernels.hpp"

namespace edgelight::user {

/// A black RGBA buffer whose rows have no padding. Many a kernel looks at its neighbours without
/// asking whether the picture has ended, or miscounts, so there is more black before and after it.
Surface rows_with_margins(const Kernels& kernels, Size size);

}  // namespace edgelight::user
