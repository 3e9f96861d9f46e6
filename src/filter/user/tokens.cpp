#include "filter/user/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <span>

#include "base/fail.hpp"

namespace edgelight::user {
namespace {

constexpr std::size_t max_steps = 1 << 22;
constexpr std::size_t max_macro_depth = 16;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | 32) >= 'a' && (letter | 32) <= 'z');
}

class Reader {
 public:
  explicit Reader(std::string_view source) : rest_(source) {}

  Tokens read() {
    while (!rest_.empty()) {
      const std::vector<Token> line = next_line();
      if (line.size() > 1 && line[0].text == "#") {
        obey(line[1].text, std::span(line).subspan(2));
        continue;
      }
      tokens_.as_written[0].append_range(line);
      if (!is_taken()) continue;
      for (const Token& token : line) add(token.text, token);
    }
    return std::move(tokens_);
  }

 private:
  struct Branch {
    bool is_taken;
    bool was_taken;
  };

  Token take(std::size_t length) {
    const Token token{rest_.substr(0, length), file_, line_};
    rest_.remove_prefix(token.text.size());
    line_ += static_cast<int>(std::ranges::count(token.text, '\n'));
    return token;
  }

  std::size_t length_of_literal() const {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != rest_[0] && rest_[end] != '\n')
      end += rest_[end] == '\\' ? 2 : 1;
    return end < rest_.size() && rest_[end] == rest_[0] ? end + 1 : end;
  }

  /// Up to a line's end that no backslash or comment hides.
  std::vector<Token> next_line() {
    std::vector<Token> line;
    while (!rest_.empty() && rest_[0] != '\n') {
      if (rest_.starts_with("//")) {
        Token comment = take(rest_.find('\n'));
        if (!comment.text.starts_with("//!") || !is_taken()) continue;
        comment.text.remove_prefix(3);
        tokens_.notes.push_back(comment);
      } else if (rest_.starts_with("/*")) {
        take(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else if (rest_.starts_with("\\\n")) {
        take(2);
      } else if (rest_[0] == '"' || rest_[0] == '\'') {
        line.push_back(take(length_of_literal()));
      } else if (is_word_letter(rest_[0])) {
        line.push_back(take(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin()));
      } else if (const Token sign = take(1); static_cast<unsigned char>(sign.text[0]) > ' ') {
        line.push_back(sign);
      }
    }
    take(1);
    return line;
  }

  bool is_taken() const { return branches_.empty() || branches_.back().is_taken; }

  bool is_defined(std::string_view name) const {
    return macros_.contains(name) || name.starts_with("__OPENCL") || name.starts_with("CL_") ||
           name.starts_with("cl_khr_") || name == "__IMAGE_SUPPORT__";
  }

  bool holds(std::span<const Token> condition) const {
    std::vector<std::string_view> words;
    for (const Token& token : condition) {
      if (token.text != "(" && token.text != ")") words.push_back(token.text);
    }
    const bool is_negated = !words.empty() && words[0] == "!";
    if (is_negated) words.erase(words.begin());
    if (words.size() == 2 && words[0] == "defined") return is_defined(words[1]) != is_negated;
    if (words.size() != 1) return true;
    const auto macro = macros_.find(words[0]);
    const bool is_zero = macro != macros_.end()
                             ? macro->second == std::vector<std::string_view>{"0"}
                         : is_digit(words[0][0]) ? words[0] == "0"
                                                 : !is_defined(words[0]);
    return is_zero == is_negated;
  }

  void take_branch_if(bool condition) {
    Branch& branch = branches_.back();
    branch.is_taken = condition && !branch.was_taken;
    branch.was_taken |= condition;
  }

  void obey(std::string_view directive, std::span<const Token> rest) {
    const std::string_view name = rest.empty() ? "" : rest[0].text;
    if (directive.starts_with("if")) {
      branches_.push_back({false, !is_taken()});
      take_branch_if(directive == "if" ? holds(rest) : is_defined(name) == (directive == "ifdef"));
    } else if (directive.starts_with("el") && !branches_.empty()) {
      take_branch_if(directive == "else" || holds(rest));
    } else if (directive == "endif" && !branches_.empty()) {
      branches_.pop_back();
    } else if (directive == "line" && rest.size() == 2 && name.size() < 9) {
      std::from_chars(name.data(), name.data() + name.size(), line_);
      file_ = rest[1].text.substr(1, rest[1].text.size() - 2);
    } else if (directive == "undef" && is_taken()) {
      macros_.erase(name);
    } else if (directive == "define" && !rest.empty()) {
      define(name, rest.subspan(1));
    }
  }

  void define(std::string_view name, std::span<const Token> body) {
    const bool has_arguments =
        !body.empty() && body[0].text == "(" && body[0].text.data() == name.data() + name.size();
    tokens_.as_written.emplace_back(
        has_arguments ? std::ranges::find(body, ")", &Token::text) : body.begin(), body.end());
    if (!is_taken()) return;
    std::vector<std::string_view>& words = macros_[name] = {};
    if (has_arguments) {
      words.push_back(name);
      tokens_.macros[name].append_range(body);
    } else {
      for (const Token& token : body) words.push_back(token.text);
    }
  }

  void add(std::string_view word, const Token& origin) {
    if (++steps_ > max_steps) fail("{}: its macros have no end", origin.place());
    const auto macro = macros_.find(word);
    if (macro == macros_.end() || expanding_.size() == max_macro_depth ||
        std::ranges::contains(expanding_, word)) {
      tokens_.code.push_back({word, origin.file, origin.line});
      if (word == ";") note_typedef();
      return;
    }
    expanding_.push_back(word);
    for (const std::string_view part : macro->second) add(part, origin);
    expanding_.pop_back();
  }

  /// `typedef WORDS NAME;` is as good as a macro here.
  void note_typedef() {
    const std::vector<Token>& code = tokens_.code;
    std::size_t first = code.size() - 1;
    while (first > 0 && code[first - 1].is_word()) --first;
    if (code.size() - first < 4 || code[first].text != "typedef" || !expanding_.empty()) return;
    std::vector<std::string_view>& words = macros_[code[code.size() - 2].text] = {};
    for (std::size_t at = first + 1; at + 2 < code.size(); ++at) words.push_back(code[at].text);
  }

  std::string_view rest_;
  std::string_view file_;
  int line_ = 1;
  std::vector<Branch> branches_;
  std::map<std::string_view, std::vector<std::string_view>> macros_;
  std::vector<std::string_view> expanding_;
  std::size_t steps_ = 0;
  Tokens tokens_;
};

}  // namespace

bool Token::is_word() const { return is_word_letter(text[0]); }

std::string Token::place() const { return fmt::format("{}:{}", file, line); }

Tokens tokens_of(std::string_view source) { return Reader(source).read(); }

}  // namespace edgelight::user
