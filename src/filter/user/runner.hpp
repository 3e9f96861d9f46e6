#pragma once

#include "filter/filter.hpp"
#include "filter/user/kernel.hpp"

namespace edgelight::user {

/// The filter that gives a kernel its pictures. `kernel` has to outlive that.
std::unique_ptr<Filter> make_runner(const Kernel& kernel, Kernels& kernels);

}  // namespace edgelight::user
