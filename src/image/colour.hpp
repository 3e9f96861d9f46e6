#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace edgelight {

/// Red, green and blue.
using Colour = std::array<std::uint8_t, 3>;
inline constexpr Colour white{255, 255, 255};
inline constexpr Colour black{0, 0, 0};

/// Takes RRGGBB, with or without a #, or a common name. Throws Error for anything else.
Colour parse_colour(std::string_view text);
std::string to_hex(Colour colour);

}  // namespace edgelight
