#include "document/scalar.h"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <optional>

#include "base/text.h"
#include "document/layout.h"

namespace usher::document {
namespace {

bool is_among(std::string_view text, std::initializer_list<std::string_view> words) { return contains(words, text); }

std::string_view without_sign(std::string_view text) {
  return text.starts_with('-') || text.starts_with('+') ? text.substr(1) : text;
}

std::optional<std::string> go_integer(std::string_view text) {
  std::string_view digits = without_sign(text);
  const bool has_sign = digits.size() < text.size();
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    base = 8;
    if (is_one_of(digits[1], "xX")) base = 16;
    if (is_one_of(digits[1], "bB")) base = 2;
    digits.remove_prefix(is_one_of(digits[1], "xXbBoO") ? 2 : 1);
  }
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size()) return std::nullopt;
  const bool negative = text[0] == '-' && value != 0;
  if (has_sign && value - (negative ? 1 : 0) > std::uint64_t{std::numeric_limits<std::int64_t>::max()}) {
    return std::nullopt;
  }
  return (negative ? "-" : "") + std::to_string(value);
}

std::optional<std::string> go_float(const std::string& text) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0' || std::isinf(value)) return std::nullopt;
  return json_number(value);
}

Scalar resolve_number(std::string_view text) {
  if (is_among(without_sign(text), {".inf", ".Inf", ".INF"}) || is_among(text, {".nan", ".NaN", ".NAN"})) {
    return {Type::kAbsent};
  }
  if (text.find_first_not_of("0123456789abcdefABCDEFoOxX_+-.") != std::string_view::npos) return {};
  std::string plain(text);
  std::erase(plain, '_');
  std::optional<std::string> json = go_integer(plain);
  if (!json) json = go_float(plain);
  return json ? Scalar{Type::kNumber, std::move(*json)} : Scalar{};
}

}  // namespace

Scalar resolve_plain(std::string_view text) {
  if (text.empty()) return {Type::kNull};
  const char first = text[0];
  if ((first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.') return resolve_number(text);
  if (text.size() > 5 || !is_one_of(first, "yYnNtTfFoO~")) return {};
  if (is_among(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) {
    return {Type::kBoolean, "true"};
  }
  if (is_among(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) {
    return {Type::kBoolean, "false"};
  }
  return is_among(text, {"null", "Null", "NULL", "~"}) ? Scalar{Type::kNull} : Scalar{};
}

std::string json_number(double number) {
  if (number == 0) return "0";
  const bool fixed = std::abs(number) >= 1e-6 && std::abs(number) < 1e21;
  std::array<char, 48> buffer{};
  const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format).ptr};
}

}  // namespace usher::document
