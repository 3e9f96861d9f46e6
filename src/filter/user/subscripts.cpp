#include "filter/user/subscripts.hpp"

#include <fmt/core.h>

#include <span>

#include "filter/user/tokens.hpp"

namespace edgelight::user {
namespace {

/// What goes in, by the place in the source that it goes before.
using Insertions = std::map<const char*, std::string>;

constexpr std::size_t max_operand_tokens = 64;

bool is_name(const Token& token) {
  return token.is_word() && !is_one_of(token.text, {"return", "else", "do"});
}

/// On one line, and without comments.
std::string text_of(std::span<const Token> tokens) {
  std::string text;
  for (const char* end = tokens.front().text.data(); const Token& token : tokens) {
    text.append(token.text.data() == end ? "" : " ").append(token.text);
    end = token.text.data() + token.text.size();
  }
  return text;
}

/// Goes through one stretch of code, and notes what its subscripts need.
class Limiter {
 public:
  Limiter(std::span<const Token> code, Insertions& insertions)
      : code_(code), insertions_(insertions) {}

  void run() {
    for (std::size_t at = 0; at < code_.size(); ++at) {
      if (is_one_of(code_[at].text, {"(", "[", "{"})) open_.push_back({at, operand_before(at)});
      if (!is_one_of(code_[at].text, {")", "]", "}"}) || open_.empty()) continue;
      last_closed_ = open_.back().at;
      const std::span<const Token> operand = open_.back().operand;
      open_.pop_back();
      const bool is_number = at == last_closed_ + 2 && text_before(at)[0] <= '9';
      if (code_[at].text != "]" || operand.empty() || at == last_closed_ + 1 || is_number) continue;
      // The `|` keeps a float from passing as a subscript.
      insertions_[code_[last_closed_].text.data() + 1] =
          fmt::format("edgelight_subscript(EDGELIGHT_TYPE_OF({}), 0 | (", text_of(operand));
      insertions_[code_[at].text.data()] = "))";
    }
  }

 private:
  struct Bracket {
    std::size_t at;
    std::span<const Token> operand;  ///< Empty unless it starts a subscript.
  };

  std::string_view text_before(std::size_t at, std::size_t distance = 1) const {
    return at < distance ? ";" : code_[at - distance].text;
  }

  /// `p`, `(p + n)` or `row(y)`.
  std::span<const Token> operand_before(std::size_t at) const {
    if (code_[at].text != "[") return {};
    std::size_t first = text_before(at) == ")" ? last_closed_ : at;
    if (first > 0 && is_name(code_[first - 1])) --first;
    if (at - first > max_operand_tokens || !starts_expression(first)) return {};
    return code_.subspan(first, at - first);
  }

  /// Rather than a member's name, the end of a pasted one, or one that is being declared.
  bool starts_expression(std::size_t at) const {
    const std::string_view last = text_before(at);
    if (last == ",") {
      return !open_.empty() &&
             (code_[open_.back().at].text != "{" || text_before(open_.back().at) == "=");
    }
    return (at == 0 || !is_name(code_[at - 1])) && !is_one_of(last, {".", "#"}) &&
           !(last == ">" && text_before(at, 2) == "-");
  }

  std::span<const Token> code_;
  Insertions& insertions_;
  std::vector<Bracket> open_;
  std::size_t last_closed_ = 0;  ///< Where that bracket was opened.
};

}  // namespace

std::string with_limited_subscripts(const std::string& source) {
  Insertions insertions;
  for (const std::vector<Token>& code : tokens_of(source).as_written)
    Limiter(code, insertions).run();
  std::string limited;
  const char* rest = source.data();
  for (const auto& [place, text] : insertions)
    limited.append(std::exchange(rest, place), place).append(text);
  return limited.append(rest, source.data() + source.size());
}

}  // namespace edgelight::user
