#include "manifest/syntax/outline.h"

#include <algorithm>
#include <array>

#include "document/layout.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

bool is_blank_at(std::string_view text, std::size_t at) {
  return at >= text.size() || text[at] == ' ' || text[at] == '\t';
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  while (at < text.size() && is_blank_at(text, at)) ++at;
  return std::min(at, text.size());
}

// Where a comment starts, or the text ends.
std::size_t end_of_code(std::string_view text, std::size_t at) {
  at = text.find('#', at);
  while (at != kNowhere && at > 0 && !is_blank_at(text, at - 1)) at = text.find('#', at + 1);
  return std::min(at, text.size());
}

// Also where the line that has the header is fused to the one before it.
bool ends_with_block_header(std::string_view value) {
  const std::string_view before = value.substr(0, value.rfind(' ') + 1);
  return is_block_header(value.substr(before.size())) &&
         (before.empty() || before.ends_with(": ") || before.ends_with("- "));
}

// `text` ends where the line does.
Line read_line(std::string_view text, std::size_t begin) {
  Line line{.begin = begin, .first = skip_blanks(text, begin), .end = text.size()};
  while (text.substr(line.first).starts_with("\u00A0")) line.first = skip_blanks(text, line.first + 2);
  line.tabbed = text.find_first_not_of(' ', begin) < line.first;
  line.start = line.first;
  while (line.start < text.size() && text[line.start] == '-' && is_blank_at(text, line.start + 1)) {
    line.start = skip_blanks(text, line.start + 1);
  }
  line.colon = line.value = line.value_end = line.start;
  if (line.first == text.size()) return line;
  const std::string_view rest = text.substr(line.first);
  if (rest[0] == '#' || (line.first == begin && rest.starts_with("---"))) {
    line.kind = Line::Kind::kComment;
    return line;
  }
  const std::size_t colon = colon_of_key(text.substr(line.start));
  line.kind = colon == kNowhere ? Line::Kind::kBare : Line::Kind::kEntry;
  if (colon != kNowhere) {
    line.colon = line.start + colon;
    line.value = skip_blanks(text, line.colon + 1);
  }
  // An anchor is not part of the value.
  if (text.substr(line.value).starts_with('&')) line.value = skip_blanks(text, text.find_first_of(" \t", line.value));
  const std::size_t closed = closed_length(text.substr(line.value));
  const std::size_t end = end_of_code(text, line.value + (closed == kNowhere ? 0 : closed));
  line.value_end = std::max(line.value, text.substr(0, end).find_last_not_of(" \t") + 1);
  return line;
}

}  // namespace

std::size_t closed_length(std::string_view text) {
  if (text.empty() || !is_one_of(text[0], "\"'[{")) return kNowhere;
  std::size_t depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char byte = text[at];
    if (quote != 0) {
      if (quote == '"' ? byte == '\\' : text.substr(at).starts_with("''")) {
        ++at;
      } else if (byte == quote) {
        quote = 0;
      }
    } else if (byte == '"' || (byte == '\'' && (at == 0 || is_one_of(text[at - 1], "[{, ")))) {
      quote = byte;
    } else if (byte == '[' || byte == '{') {
      ++depth;
    } else if (byte == ']' || byte == '}') {
      --depth;
    }
    if (quote == 0 && depth == 0) return at + 1;
  }
  return kNowhere;
}

std::size_t colon_of_key(std::string_view text) {
  if (text.empty() || text[0] == '[' || text[0] == '{') return kNowhere;
  if (text[0] == '"' || text[0] == '\'') {
    const std::size_t colon = skip_blanks(text, closed_length(text));
    return colon < text.size() && text[colon] == ':' && is_blank_at(text, colon + 1) ? colon : kNowhere;
  }
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ':' && at > 0 && is_blank_at(text, at + 1)) return at;
    if (text[at] == '#' && (at == 0 || is_blank_at(text, at - 1))) break;
  }
  return kNowhere;
}

bool is_block_header(std::string_view value) {
  return (value.starts_with('|') || value.starts_with('>')) && value.size() <= 3 &&
         value.find_first_not_of("+-123456789", 1) == kNowhere;
}

Outline::Outline(std::string_view text) : text_(text) {
  bool in_block = false;
  std::size_t owner_column = 0;
  std::size_t text_indent = 0;
  std::array<std::size_t, 9> steps{};
  Line last;
  for (std::size_t begin = 0; begin < text.size(); begin = next_line(text, begin)) {
    Line line = read_line(text.substr(0, line_end(text, begin)), begin);
    const std::size_t spaces = std::min(text.find_first_not_of(' ', begin), line.end) - begin;
    if (in_block) {
      if (text_indent == 0 && spaces > owner_column && line.kind != Line::Kind::kBlank) text_indent = spaces;
      line.text_indent = text_indent == 0 ? owner_column + 2 : text_indent;
      if (text_indent > 0 && spaces >= text_indent) {
        line = {Line::Kind::kText, begin, begin + spaces, begin + spaces, begin + spaces, line.end, line.end, line.end};
      }
    }
    if (line.is_code()) {
      if (ends_with_block_header(value(line))) {
        in_block = true;
        owner_column = line.kind == Line::Kind::kEntry ? line.column() : line.indent();
        text_indent = 0;
      } else if (!line.tabbed) {
        in_block = false;
      }
      const std::size_t step = line.indent() - last.column();
      const bool is_first_entry = last.kind == Line::Kind::kEntry && last.opens_block() && !line.has_dash();
      if (is_first_entry && !line.tabbed && !last.tabbed && step >= 2 && step < steps.size()) ++steps[step];
      last = line;
    }
    lines_.push_back(line);
  }
  step_ = static_cast<std::size_t>(std::max_element(steps.begin() + 2, steps.end()) - steps.begin());
}

const Line& Outline::at(std::size_t offset) const {
  return *std::prev(std::ranges::upper_bound(lines_, offset, {}, &Line::begin));
}

const Line* Outline::before(const Line& line) const {
  for (const Line* at = &line; at != lines_.data();) {
    if ((--at)->is_code()) return at;
  }
  return nullptr;
}

const Line* Outline::after(const Line& line) const {
  for (const Line* at = &line; at != &lines_.back();) {
    if ((++at)->is_code()) return at;
  }
  return nullptr;
}

std::vector<const Line*> Outline::lineage(const Line* line) const {
  std::vector<const Line*> found;
  const Line* eldest = nullptr;
  for (; line != nullptr; line = before(*line)) {
    if (line->tabbed) continue;
    if (eldest == nullptr || line->depth() < eldest->depth()) {
      if (eldest != nullptr && eldest != found.back()) found.push_back(eldest);
      found.push_back(line);
    }
    if (line->depth() == found.back()->depth()) eldest = line;
  }
  if (eldest != nullptr && eldest != found.back()) found.push_back(eldest);
  return found;
}

}  // namespace usher::manifest
