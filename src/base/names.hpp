#pragma once

#include <array>
#include <cstddef>

namespace edgelight {

/// Specialised beside an enum: what users call each value, in the order of its declaration.
template <class Enum>
inline constexpr auto names = nullptr;

template <class Enum>
constexpr const char* name_of(Enum value) {
  return names<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr auto values_of() {
  std::array<Enum, names<Enum>.size()> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<Enum>(i);
  return values;
}

}  // namespace edgelight
