#pragma once

#include <fmt/core.h>

#include <utility>

#include "edgelight/error.hpp"

namespace edgelight {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace edgelight
