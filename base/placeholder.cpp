#include "base/placeholder.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace usher {
namespace {

// The length of the placeholder at the start of `text`, or 0.
std::size_t placeholder_length(std::string_view text) {
  constexpr std::size_t kLongest = 400;
  constexpr auto kBrackets = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"${{", "}}"}, {"{{", "}}"}, {"{%", "%}"}, {"${", "}"}, {"$(", ")"}, {"%{", "}"}});
  text = text.substr(0, kLongest);
  text = text.substr(0, text.find('\n'));
  for (const auto& [open, close] : kBrackets) {
    const std::size_t end = text.starts_with(open) ? text.find(close, open.size()) : std::string_view::npos;
    if (end != std::string_view::npos) return end + close.size();
  }
  if (text.size() < 2 || (text[1] != '_' && (text[1] <= '9' || !is_letter_or_digit(text[1])))) return 0;
  if (text[0] == '<') return text.find('>') == std::string_view::npos ? 0 : text.find('>') + 1;
  const auto is_in_name = [](char c) { return is_letter_or_digit(c) || c == '_'; };
  const auto* end = std::find_if_not(text.begin() + 1, text.end(), is_in_name);
  return text[0] == '$' ? static_cast<std::size_t>(end - text.begin()) : 0;
}

}  // namespace

std::optional<std::string_view> find_placeholder(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '{' && text[at] != '$' && text[at] != '%' && text[at] != '<') continue;
    if (const std::size_t length = placeholder_length(text.substr(at))) return text.substr(at, length);
  }
  return std::nullopt;
}

}  // namespace usher
