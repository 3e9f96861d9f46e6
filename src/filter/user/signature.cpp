#include "filter/user/signature.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

#include "base/fail.hpp"

namespace edgelight::user {
namespace {

using Code = std::span<const Token>;

constexpr std::size_t max_kernels = 256;

/// OpenCL's keywords may start with two underscores.
std::string_view plain(const Token& token) {
  return token.text.substr(token.text.starts_with("__") ? 2 : 0);
}

/// From the bracket that starts `code` to the one that closes it, or to the end.
Code bracketed(Code code) {
  const std::string_view closer = code[0].text == "(" ? ")" : "}";
  int depth = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    depth += (code[at].text == code[0].text ? 1 : 0) - (code[at].text == closer ? 1 : 0);
    if (depth == 0) return code.first(at + 1);
  }
  return code;
}

bool starts_with(Code code, std::string_view text) { return !code.empty() && code[0].text == text; }

Code without_attributes(Code code) {
  while (starts_with(code, "__attribute__") && starts_with(code.subspan(1), "("))
    code = code.subspan(1 + bracketed(code.subspan(1)).size());
  return code;
}

std::string short_spelling(std::vector<std::string_view> words) {
  std::erase(words, "signed");
  const bool is_unsigned = std::erase(words, "unsigned") > 0;
  if (words.size() > 1) std::erase(words, "int");
  return fmt::format("{}{}", is_unsigned ? "u" : "",
                     words.empty() ? "int" : fmt::to_string(fmt::join(words, " ")));
}

Argument argument_of(Code code, const Token& after) {
  Argument argument{"", (code.empty() ? after : code[0]).place(), "", "", "read_only"};
  std::vector<std::string_view> words;
  bool is_pointer = false;
  for (; !(code = without_attributes(code)).empty() && code[0].text != "[";
       code = code.subspan(1)) {
    const std::string_view word = plain(code[0]);
    if (is_one_of(word, {"global", "constant", "local"})) {
      argument.space = word;
    } else if (is_one_of(word, {"read_only", "write_only", "read_write"})) {
      argument.access = word;
    } else if (word == "const") {
      argument.is_const |= !is_pointer;
    } else if (word == "*") {
      is_pointer = true;
    } else if (!code[0].is_word()) {
      fail("{}: '{}' was not expected among the kernel's arguments", code[0].place(), word);
    } else if (!is_one_of(word, {"private", "volatile", "restrict", "restrict__"})) {
      words.push_back(code[0].text);
    }
  }
  if (words.size() < 2) fail("{}: an argument needs a type and a name", argument.place);
  argument.name = words.back();
  words.pop_back();
  argument.type = short_spelling(words);
  is_pointer |= !code.empty();
  if (!is_pointer) argument.space.clear();
  if (is_pointer && argument.space.empty()) argument.space = "private";
  return argument;
}

/// `list` has its brackets.
std::vector<Argument> arguments_of(Code list) {
  std::vector<Argument> arguments;
  if (list.size() == 2 || (list.size() == 3 && list[1].text == "void")) return arguments;
  for (std::size_t first = 1, at = 1; at < list.size(); ++at) {
    if (list[at].text != "," && at + 1 < list.size()) continue;
    arguments.push_back(argument_of(list.subspan(first, at - first), list[at]));
    first = at + 1;
  }
  return arguments;
}

Code block_or_token(Code code) { return code[0].text == "{" ? bracketed(code) : code.first(1); }

/// The bodies of functions and macros, by their names.
using Bodies = std::map<std::string_view, Code>;

/// Goes through a function and all that it calls.
void note_calls(const Bodies& bodies, Signature& signature) {
  std::set<std::string_view> seen{signature.name};
  for (std::vector<Code> left{bodies.at(signature.name)}; !left.empty();) {
    const Code code = left.back();
    left.pop_back();
    for (std::size_t at = 0; at < code.size(); ++at) {
      const std::string_view word = code[at].text;
      if (bodies.contains(word) && seen.insert(word).second) left.push_back(bodies.at(word));
      signature.has_barrier |= word == "barrier";
      if (!is_one_of(word, {"get_global_id", "get_group_id"})) continue;
      const bool is_first = at + 2 < code.size() && is_one_of(code[at + 2].text, {"0", "0u", "0U"});
      signature.dimensions = std::max(signature.dimensions, is_first ? 1 : 2);
    }
  }
}

}  // namespace

std::vector<Signature> signatures_in(const Tokens& tokens) {
  std::vector<Signature> signatures;
  Bodies bodies(tokens.macros.begin(), tokens.macros.end());
  std::string_view function;       // The last name that had a bracket after it.
  Code declaration = tokens.code;  // From its start.
  for (Code rest = tokens.code; !rest.empty();) {
    const Code next = without_attributes(rest.subspan(1));
    if (plain(rest[0]) != "kernel" || !starts_with(next, "void")) {
      if (starts_with(next, "(")) function = rest[0].text;
      const Code piece = block_or_token(rest);
      if (piece[0].text == "{") bodies.emplace(function, piece);
      rest = rest.subspan(piece.size());
      if (is_one_of(piece[0].text, {";", "{"})) declaration = rest;
      continue;
    }
    const Code named = without_attributes(next.subspan(1));
    if (named.size() < 3 || named[1].text != "(")
      fail("{}: a kernel starts as in `kernel void NAME(`", rest[0].place());
    const Code list = bracketed(named.subspan(1));
    Signature signature{std::string(named[0].text), named[0].place(), arguments_of(list)};
    const Code after = without_attributes(named.subspan(1 + list.size()));
    signature.has_group_size = std::ranges::contains(
        declaration.first(declaration.size() - after.size()), "reqd_work_group_size", &Token::text);
    rest = after;
    if (starts_with(rest, ";")) continue;
    if (!starts_with(rest, "{")) fail("{}: a {{ has to follow the arguments", list.back().place());
    bodies[named[0].text] = bracketed(rest);
    declaration = rest = rest.subspan(bracketed(rest).size());
    signatures.push_back(std::move(signature));
    if (signatures.size() > max_kernels)
      fail("{}: a file has at most {} kernels", named[0].place(), max_kernels);
  }
  for (Signature& signature : signatures) note_calls(bodies, signature);
  return signatures;
}

}  // namespace edgelight::user
