#include "document/layout.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "document/scalar.h"

namespace usher::document {

std::size_t line_begin(std::string_view text, std::size_t offset) { return text.substr(0, offset).rfind('\n') + 1; }

std::size_t line_end(std::string_view text, std::size_t offset) {
  const std::size_t end = std::min(text.find('\n', offset), text.size());
  return end > offset && text[end - 1] == '\r' ? end - 1 : end;
}

std::size_t next_line(std::string_view text, std::size_t offset) {
  const std::size_t end = text.find('\n', offset);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::size_t column_of(std::string_view text, std::size_t offset) { return offset - line_begin(text, offset); }

bool leads_line(std::string_view text, std::size_t offset) {
  const std::size_t before = text.substr(0, offset).find_last_not_of(' ');
  return before == std::string_view::npos || text[before] == '\n';
}

std::string reindented(std::string_view text, std::size_t from, std::size_t to) {
  std::string result(text.substr(0, next_line(text, 0)));
  for (std::size_t at = result.size(); at < text.size(); at = next_line(text, at)) {
    const std::string_view line = text.substr(at, next_line(text, at) - at);
    const std::size_t indent = std::min({line.find_first_not_of(' '), line.size(), from});
    if (line_end(line, 0) > 0) result.append(to, ' ');
    result.append(line.substr(indent));
  }
  return result;
}

std::string in_quotes(std::string_view value, bool json) {
  std::string text;
  if (json || value.find('\n') != std::string_view::npos) {
    append_json_string(text, value);
    return text;
  }
  const char mark = value.find_first_of("\"\\") == std::string_view::npos ? '"' : '\'';
  text += mark;
  for (const char byte : value) text.append(byte == mark ? 2 : 1, byte);
  return text + mark;
}

bool needs_no_quotes(std::string_view value) {
  const auto is_harmless = [](char byte) { return is_letter_or_digit(byte) || is_one_of(byte, "./-_"); };
  return resolve_plain(value).type == Type::kString && !value.starts_with('-') &&
         std::ranges::all_of(value, is_harmless);
}

std::string spelt(std::string_view value, bool json) {
  return !json && needs_no_quotes(value) ? std::string(value) : in_quotes(value, json);
}

}  // namespace usher::document
