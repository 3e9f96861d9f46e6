#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace edgelight::user {

/// A word, a number, or one sign of OpenCL C.
struct Token {
  std::string_view text;
  std::string_view file;  ///< As the last #line has named it.
  int line;

  bool is_word() const;
  /// "FILE:LINE", as compilers say it.
  std::string place() const;
};

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, word);
}

/// The parts of a source that say how its kernels are called. All refer to the source's text.
struct Tokens {
  /// With plain macros and typedefs replaced, and without the branches of #if that are not taken.
  /// A condition that is more than a number or `defined` counts as true.
  std::vector<Token> code;
  std::map<std::string_view, std::vector<Token>>
      macros;                ///< The bodies of those that take arguments.
  std::vector<Token> notes;  ///< What follows //! on a line, each as one token.
  /// With nothing replaced or left out but directives: first all the code, then each macro's body.
  std::vector<std::vector<Token>> as_written = std::vector<std::vector<Token>>(1);
};

/// Any text has tokens. Throws Error only if its macros have no end.
Tokens tokens_of(std::string_view source);

}  // namespace edgelight::user
