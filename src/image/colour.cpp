#include "image/colour.hpp"

#include <charconv>
#include <map>

#include "base/fail.hpp"

namespace edgelight {

Colour parse_colour(std::string_view text) {
  static const std::map<std::string_view, Colour> named{
      {"white", white},         {"black", black},       {"gray", {128, 128, 128}},
      {"red", {255, 0, 0}},     {"green", {0, 255, 0}}, {"blue", {0, 0, 255}},
      {"yellow", {255, 255, 0}}};
  if (const auto found = named.find(text); found != named.end()) return found->second;
  const std::string_view digits = text.substr(text.starts_with('#') ? 1 : 0);
  std::uint32_t value = 0;
  if (digits.size() != 6 ||
      std::from_chars(digits.begin(), digits.end(), value, 16).ptr != digits.end()) {
    fail("'{}' is not a colour; write RRGGBB, or white, black, gray, red, green, blue or yellow",
         text);
  }
  return {static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
          static_cast<std::uint8_t>(value)};
}

std::string to_hex(Colour colour) {
  return fmt::format("{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

}  // namespace edgelight
