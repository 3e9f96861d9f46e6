#pragma once

#include <stdexcept>

namespace edgelight {

/// What edgelight throws. The message is one line for the user: what failed, and why.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace edgelight
