// Readings in which a value lacks its quotes, or a quote or bracket its partner.
#include <fmt/core.h>

#include <algorithm>

#include "base/names.h"
#include "base/text.h"
#include "document/layout.h"
#include "manifest/syntax/readings.h"
#include "manifest/syntax/usual_keys.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kMostOpenings = 3;
constexpr std::size_t kMostInnerPlaces = 24;

bool starts_with_any(std::string_view text, std::string_view bytes) {
  return !text.empty() && is_one_of(text[0], bytes);
}

std::string subject_of(const Outline& outline, const Line& line) {
  return line.kind == Line::Kind::kEntry ? "the value of " + quote(outline.key(line)) : "this item";
}

Trust sure_if(bool sure) { return sure ? Trust::kSure : Trust::kGuess; }

// A second key with a domain, or a wide gap before it, speaks for two entries rather than for prose.
int doubt_as_prose(std::string_view value) {
  const std::string_view head = value.substr(0, colon_of_key(value));
  const std::size_t space = head.rfind(' ');
  if (head.size() == value.size() || space == std::string_view::npos) return 0;
  if (head.substr(0, space + 1).ends_with("   ") || head.find(' ') + 1 == space ||
      head.find("   - ") != std::string_view::npos) {
    return Penalty::kUnlikely;
  }
  const std::string_view key = head.substr(space + 1);
  const bool has_domain = key.find('/') != std::string_view::npos && label_key_error(key).empty();
  return has_domain && head.find(' ') == space && std::ranges::count(value, ' ') <= 2 ? Penalty::kUnknown : 0;
}

void add_quoting(const FaultSite& site, std::size_t begin, std::string message, bool sure, Readings& readings) {
  const Line& line = site.line;
  const std::string_view value = site.outline.slice(begin, line.value_end);
  // "#12" may be a comment, or the end of the sentence.
  const std::string_view comment = trim(site.outline.slice(line.value_end, line.end));
  sure = sure && (comment.size() < 2 || comment[1] == ' ');
  // After a last colon, something is more likely lost than meant.
  sure = sure && (!value.ends_with(':') || value.find(' ') != std::string_view::npos);
  // In a template, the colon may be gone once it is rendered.
  sure = sure && value.find("{{") >= colon_of_key(value);
  // The value may go on in deeper lines.
  std::size_t end = line.value_end;
  for (const Line* next = site.outline.after(line);
       next != nullptr && next->indent() > line.column() && next->kind == Line::Kind::kBare && !next->has_dash();
       next = site.outline.after(*next)) {
    end = next->value_end;
  }
  const std::string_view lines = site.outline.slice(begin, end);
  Edits edits{{begin, line.value_end, in_quotes(value)}};
  if (end > line.value_end && lines.find_first_of("\"\\#") == std::string_view::npos) {
    edits = {{begin, begin, "\""}, {end, end, "\""}};
  }
  readings.push_back(
      {{std::move(message), "put the whole value in quotes", begin, line.value_end, std::move(edits), sure_if(sure)},
       doubt_as_prose(value)});
}

void add_for_plain(const FaultSite& site, std::string_view value, const std::string& subject, Readings& readings) {
  const Line& line = site.line;
  if (starts_with_any(value, "@`%*!|>,]}") || value.starts_with("- ") || value.starts_with("? ") || value == "-") {
    const bool is_alias = value[0] == '*' && value.size() > 1 && is_letter_or_digit(value[1]);
    if (is_alias || is_block_header(value.substr(0, value.find(' ')))) return;
    add_quoting(site, line.value,
                fmt::format("{} starts with {}, which has a meaning in YAML", subject, quote(value.substr(0, 1))),
                value[0] != '!', readings);
    if (value.starts_with("- ")) readings.back().doubt += Penalty::kUnusual;
  } else if (colon_of_key(value) != std::string_view::npos) {
    add_quoting(site, line.value, fmt::format("{} holds a colon, and is not in quotes", subject), true, readings);
    if (line.value > line.colon + 3) readings.back().doubt += Penalty::kUnusual;
  }
  if (line.has_dash() && line.kind == Line::Kind::kEntry && !annotation_key_error(site.outline.key(line)).empty()) {
    add_quoting(site, line.start, "this item holds a colon, and is not in quotes", true, readings);
  }
}

void add_for_backslash(const FaultSite& site, std::string_view value, const std::string& subject, Readings& readings) {
  const std::string_view inner = value.substr(1, value.size() - 2);
  const std::string_view escape = site.outline.text().substr(site.offset, 2);
  // With one escape that means something, nobody can tell which backslashes are meant as they stand.
  bool sure = true;
  for (std::size_t at = 0; (at = inner.find('\\', at)) != std::string_view::npos; at += 2) {
    sure = sure && !starts_with_any(inner.substr(at + 1), "\\\"/nt");
  }
  readings.push_back({{fmt::format("{} is in double quotes, where {} is no escape", subject, printable(escape)),
                       "use single quotes, or double the backslash",
                       site.offset,
                       site.offset + 2,
                       {{site.line.value, site.line.value_end, in_quotes(inner)}},
                       sure_if(sure)}});
}

void add_for_closed(const FaultSite& site, std::string_view value, const std::string& subject, Readings& readings) {
  const Line& line = site.line;
  const std::string_view rest = value.substr(closed_length(value));
  const bool quoted = starts_with_any(value, "\"'");
  if (rest.empty()) {
    if (value[0] == '"' && site.outline.text().substr(site.offset).starts_with('\\')) {
      add_for_backslash(site, value, subject, readings);
    }
  } else if (rest == ",") {
    readings.push_back({{fmt::format("a comma follows {}", subject),
                         "entries on lines of their own take no commas",
                         line.value_end - 1,
                         line.value_end,
                         {{line.value_end - 1, line.value_end, ""}}}});
  } else if (quoted && rest.size() > 1 && rest.back() == value[0] && rest[0] != ' ') {
    const std::string_view inner = value.substr(1, value.size() - 2);
    readings.push_back({{fmt::format("{} holds the same quote mark that encloses it", subject),
                         "enclose it in the other kind of quotes",
                         line.value_end - rest.size() - 1,
                         line.value_end - rest.size(),
                         {{line.value, line.value_end, in_quotes(inner)}},
                         sure_if(value[0] == '\'' || inner.find('\\') == std::string_view::npos)}});
  } else {
    add_quoting(site, line.value, fmt::format("{} goes on after its closing {}", subject, quoted ? "quote" : "bracket"),
                rest[0] == ' ' && !quoted, readings);
    if (quoted) readings.back().doubt += Penalty::kUnlikely;
  }
}

void add_closings(const FaultSite& site, const Line& line, Readings& readings) {
  const Outline& outline = site.outline;
  const std::string_view value = outline.value(line);
  const auto add = [&](std::string_view what, char mark, std::size_t at, std::size_t replaced, bool sure) {
    readings.push_back({{fmt::format("a {} in {} is never closed", what, subject_of(outline, line)),
                         fmt::format("close it with {}", mark),
                         line.value,
                         line.value_end,
                         {{at, at + replaced, std::string(1, mark)}},
                         sure_if(sure)}});
  };
  const Line* last = &line;
  const std::size_t column = line.kind == Line::Kind::kEntry ? line.column() : line.indent();
  for (const Line* next = outline.after(line); next != nullptr && next->indent() > column;
       next = outline.after(*next)) {
    last = next;
  }
  if (starts_with_any(value, "\"'")) {
    const char other = value[0] == '"' ? '\'' : '"';
    const bool mismatched = value.back() == other && std::ranges::count(value, other) % 2 == 1;
    // What looks like a comment may be part of the value.
    const std::string_view rest = outline.slice(std::max(last->value_end, last->colon), last->end);
    const bool ends_here = rest.find('#') == std::string_view::npos || rest.starts_with("  ") ||
                           (rest.starts_with(" # ") && outline.value(*last).find(' ') == std::string_view::npos);
    const bool sure = value.size() > 1 && ends_here;
    add("quote", value[0], std::max(last->value_end, last->colon) - (mismatched ? 1 : 0), mismatched ? 1 : 0, sure);
    readings.back().closes = last == &line;
    return;
  }
  // JSON in an annotation may have been cut short.
  const schema::Field* field = usual_field(outline.key(line));
  add("bracket", value[0] == '[' ? ']' : '}', last->value_end, 0,
      last == &line && !value.ends_with(',') && field != nullptr && !field->type->is_scalar());
  if (std::ranges::count(value, '"') % 2 == 0) return;
  for (std::size_t at = 0, places = 0; (at = value.find_first_of(",]}", at + 1)) != value.npos; ++places) {
    if (places < kMostInnerPlaces && value[at - 1] != '"') add("quote", '"', line.value + at, 0, true);
  }
}

}  // namespace

void read_as_unquoted(const FaultSite& site, Readings& readings) {
  const std::string_view value = site.outline.value(site.line);
  const std::string subject = subject_of(site.outline, site.line);
  if (value.ends_with('"') && std::ranges::count(value, '"') == 1 && value.size() > 1) {
    const Line& line = site.line;
    // In an item, what looks like a key may be the start of the text.
    for (const std::size_t begin : {line.value, line.has_dash() ? line.start : line.value}) {
      readings.push_back({{fmt::format("{} ends with a quote, and starts with none", subject),
                           "open it with \"",
                           begin,
                           line.value_end,
                           {{begin, begin, "\""}}}});
    }
    return;
  }
  if (!starts_with_any(value, "\"'[{")) return add_for_plain(site, value, subject, readings);
  if (closed_length(value) != std::string_view::npos) return add_for_closed(site, value, subject, readings);
}

void read_as_unclosed(const FaultSite& site, Readings& readings) {
  std::size_t openings = 0;
  for (const Line* line = &site.line; line != nullptr && openings < kMostOpenings; line = site.outline.before(*line)) {
    const std::string_view value = site.outline.value(*line);
    if (!starts_with_any(value, "\"'[{") || closed_length(value) != std::string_view::npos) continue;
    ++openings;
    add_closings(site, *line, readings);
  }
}

}  // namespace usher::manifest
