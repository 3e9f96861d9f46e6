#pragma once

#include <string>

namespace edgelight::user {

/// The same OpenCL C on the same lines, but with its subscripts passed through
/// edgelight_subscript() in user_prelude.cl. It knows no types, so an odd declaration such as
/// `float* rows[N]` can pass for a subscript, and then the result does not compile.
std::string with_limited_subscripts(const std::string& source);

}  // namespace edgelight::user
