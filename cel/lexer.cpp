#include "cel/lexer.h"

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

#include "cel/mistake.h"
#include "cel/unicode.h"

namespace usher::cel {
namespace {

class Lexer {
 public:
  Lexer(std::string_view source, Evaluation& memory) : source_(source), memory_(memory) {}

  Token next() {
    skip_blanks();
    Token token{.offset = at_};
    if (at_ == source_.size()) return token;
    token.sort = read(token.value);
    token.text = source_.substr(token.offset, at_ - token.offset);
    if (token.sort == Token::Sort::kQuotedName) token.text = token.text.substr(1, token.text.size() - 2);
    return token;
  }

 private:
  static constexpr std::string_view kDigits = "0123456789";

  bool is_at(std::string_view characters, std::size_t ahead = 0) const {
    return at_ + ahead < source_.size() && characters.find(source_[at_ + ahead]) != std::string_view::npos;
  }
  void skip(std::string_view characters) {
    while (is_at(characters)) ++at_;
  }
  bool take(std::string_view text) {
    const bool is_there = source_.substr(at_).starts_with(text);
    if (is_there) at_ += text.size();
    return is_there;
  }
  bool is_in_word() const { return at_ < source_.size() && (is_letter_or_digit(source_[at_]) || is_at("_")); }

  void skip_blanks() {
    for (skip(" \t\r\n\f"); take("//"); skip(" \t\r\n\f")) at_ = std::min(source_.find('\n', at_), source_.size());
  }

  Token::Sort read(Val& value) {
    const std::size_t start = at_;
    if (is_at(kDigits) || (is_at(".") && is_at(kDigits, 1))) {
      value = read_number();
      return Token::Sort::kLiteral;
    }
    if (take("`")) {
      while (is_in_word() || is_at(".-/ ")) ++at_;
      if (at_ == start + 1 || !take("`")) throw Mistake(start, "this name in backquotes is not closed");
      return Token::Sort::kQuotedName;
    }
    while (is_in_word()) ++at_;
    const std::string prefix = lower(source_.substr(start, at_ - start));
    if (is_at("\"'") && (prefix.empty() || prefix == "r" || prefix == "b" || prefix == "br")) {
      value = read_string(prefix.starts_with('b') ? Kind::kBytes : Kind::kString, prefix.ends_with('r'));
      return Token::Sort::kLiteral;
    }
    if (!prefix.empty()) return Token::Sort::kWord;
    for (const std::string_view symbol : {"==", "!=", "<=", ">=", "&&", "||"}) {
      if (take(symbol)) return Token::Sort::kSymbol;
    }
    if (is_at("=&|")) throw Mistake(at_, "there is no such operator: write " + std::string(2, source_[at_]));
    if (!is_at("()[]{}.,?:+-*/%!<>")) throw Mistake(at_, "this character has no meaning outside a string");
    ++at_;
    return Token::Sort::kSymbol;
  }

  Val read_number() {
    const std::size_t start = at_;
    const bool is_hexadecimal = take("0x");
    const std::size_t digits = at_;
    skip(is_hexadecimal ? "0123456789abcdefABCDEF" : kDigits);
    const std::size_t whole_end = at_;
    if (!is_hexadecimal && is_at(kDigits, 1) && take(".")) skip(kDigits);
    if (is_at("eE") && (is_at(kDigits, 1) || (is_at("+-", 1) && is_at(kDigits, 2)))) {
      at_ += 2;
      skip(kDigits);
    }
    if (at_ != whole_end) {
      const double real = std::strtod(std::string(source_.substr(start, at_ - start)).c_str(), nullptr);
      if (std::isinf(real)) throw Mistake(start, "this number is too large");
      return Val::real(real);
    }
    std::uint64_t whole = 0;
    if (std::from_chars(source_.data() + digits, source_.data() + at_, whole, is_hexadecimal ? 16 : 10).ec !=
        std::errc()) {
      throw Mistake(start, "this is no number of 64 bits");
    }
    return take("u") || take("U") ? Val::unsigned_integer(whole) : Val::integer(static_cast<std::int64_t>(whole));
  }

  Val read_string(Kind kind, bool is_raw) {
    const std::size_t start = at_;
    const std::string triple(3, source_[at_]);
    const std::string_view quotes = source_.substr(at_, source_.substr(at_).starts_with(triple) ? 3 : 1);
    at_ += quotes.size();
    std::string text;
    while (!take(quotes)) {
      if (at_ == source_.size() || (quotes.size() == 1 && is_at("\r\n")))
        throw Mistake(start, "this string is not closed");
      if (!is_raw && take("\\")) {
        read_escape(kind, text);
      } else if (take("\r\n") || take("\r")) {
        text += '\n';
      } else {
        text += source_[at_++];
      }
    }
    return Val::textual(kind, memory_.keep(text));
  }

  void read_escape(Kind kind, std::string& text) {
    constexpr std::string_view kLetters = "abfnrtv\\'\"`?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"`?";
    const std::size_t start = at_ - 1;
    if (is_at(kLetters)) {
      text += kMeanings[kLetters.find(source_[at_++])];
      return;
    }
    const bool is_octal = is_at("0123");
    const bool is_byte = is_octal || take("x") || take("X");
    const std::size_t length = is_octal ? 3 : is_byte ? 2 : take("u") ? 4 : take("U") ? 8 : 0;
    const std::string_view digits = source_.substr(at_, length);
    std::uint32_t code = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), code, is_octal ? 8 : 16).ptr;
    const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code >= 0xE000);
    if (length == 0 || static_cast<std::size_t>(end - digits.data()) != length || !is_character ||
        (kind == Kind::kBytes && !is_byte)) {
      throw Mistake(start, "invalid escape: for a backslash write two, or put r before the string");
    }
    at_ += length;
    if (kind == Kind::kBytes) {
      text += static_cast<char>(code);
    } else {
      append_character(text, code);
    }
  }

  std::string_view source_;
  Evaluation& memory_;
  std::size_t at_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view source, Evaluation& memory) {
  if (!is_utf8(source)) throw Mistake(0, "the expression is not UTF-8");
  Lexer lexer(source, memory);
  std::vector<Token> tokens{lexer.next()};
  while (tokens.back().sort != Token::Sort::kEnd) tokens.push_back(lexer.next());
  return tokens;
}

}  // namespace usher::cel
