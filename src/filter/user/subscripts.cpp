#include "filter/user/subscripts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <span>

#include "filter/user/tokens.hpp"

namespace edgelight::user {
namespace {

/// What goes in, by the place in the source that it goes before.
using Insertions = std::map<const char*, std::string>;

/// The last word of each declaration that has `global` in it.
std::set<std::string_view> global_pointers_in(std::span<const Token> code) {
  std::set<std::string_view> names;
  bool is_global = false;
  for (std::size_t at = 1; at < code.size(); ++at) {
    is_global |= plain(code[at - 1]) == "global";
    if (code[at].is_word() || code[at].text == "*") continue;
    if (std::exchange(is_global, false)) names.insert(code[at - 1].text);
  }
  return names;
}

/// Whether a name that follows `before` is a variable in an expression, rather than a member or one
/// that is being declared.
bool starts_operand(std::span<const Token> before) {
  if (before.empty()) return true;
  const Token& last = before.back();
  if (last.is_word()) return is_one_of(last.text, {"return", "else", "do"});
  return last.text != "." &&
         !(last.text == ">" && before.size() > 1 && before[before.size() - 2].text == "-");
}

void limit_subscripts(std::span<const Token> code,
                      const std::function<bool(std::string_view)>& may_be_global,
                      Insertions& insertions) {
  std::vector<std::size_t> open;
  for (std::size_t at = 1; at < code.size(); ++at) {
    if (code[at].text == "[") open.push_back(at);
    if (code[at].text != "]" || open.empty()) continue;
    const std::size_t first = open.back();
    open.pop_back();
    const Token& name = code[first - 1];
    if (at == first + 1 || !name.is_word() || !may_be_global(name.text) ||
        !starts_operand(code.first(first - 1)))
      continue;
    // The `|` keeps a float from passing as a subscript.
    insertions[code[first].text.data() + 1] =
        fmt::format("edgelight_subscript({0}, sizeof *{0}, 0 | (", name.text);
    insertions[code[at].text.data()] = "))";
  }
}

}  // namespace

std::string with_limited_subscripts(const std::string& source) {
  const Tokens tokens = tokens_of(source);
  const std::set<std::string_view> names = global_pointers_in(tokens.code);
  if (names.empty()) return source;
  Insertions insertions;
  limit_subscripts(
      tokens.code, [&](std::string_view name) { return names.contains(name); }, insertions);
  // A macro's arguments have names of their own.
  for (const auto& [name, body] : tokens.macros)
    limit_subscripts(body, [](std::string_view) { return true; }, insertions);

  std::string limited;
  const char* rest = source.data();
  for (const auto& [place, text] : insertions)
    limited.append(std::exchange(rest, place), place).append(text);
  return limited.append(rest, source.data() + source.size());
}

}  // namespace edgelight::user
