#pragma once

#include <string>

namespace edgelight::user {

/// The same OpenCL C on the same lines, but with each subscript of a global pointer passed through
/// edgelight_subscript() in user_prelude.cl. It goes by names alone, so a name that also stands for
/// an array can keep the result from compiling.
std::string with_limited_subscripts(const std::string& source);

}  // namespace edgelight::user
