#pragma once

#include <memory>

namespace edgelight {

template <auto Release>
struct Releaser {
  template <class T>
  void operator()(T* pointer) const {
    // Some C libraries take the pointer's address, to clear it.
    if constexpr (requires { Release(pointer); }) {
      Release(pointer);
    } else {
      Release(&pointer);
    }
  }
};

/// The owner of a C library's object.
template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

}  // namespace edgelight
