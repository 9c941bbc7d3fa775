#include "manifest/placeholders.h"

#include <algorithm>
#include <array>

#include "base/placeholder.h"
#include "base/text.h"
#include "document/layout.h"
#include "manifest/syntax/outline.h"

namespace usher::manifest {
namespace {

// A mask is a mark, two letters that tell it from the others, and padding. No file has a reason to hold these marks.
constexpr std::string_view kValueMark = "$Q";
constexpr std::string_view kLinesMark = "#^";
constexpr std::string_view kBranchMark = "#`";
constexpr std::size_t kMaskStart = 4;
// A placeholder such as %s has room only for "$" and a letter.
constexpr std::size_t kShortMaskStart = 2;
constexpr std::string_view kMaskLetters = "qzjxkvwbfghmpyZJXKVWBFGHMPacdeilnorstu0123456789";

// The end of a directive that starts at `first`, which may be some lines further down; npos if none starts there.
std::size_t end_of_directive(std::string_view text, std::size_t first) {
  constexpr std::size_t kLongest = 4000;
  constexpr auto kDirectives =
      std::to_array<Brackets>({{"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"}, {"%{", "}"}, {"<%", "%>"}});
  const std::string_view rest = text.substr(first, kLongest);
  for (const auto& [open, close] : kDirectives) {
    const std::size_t closed = rest.starts_with(open) ? rest.find(close, open.size()) : std::string_view::npos;
    if (closed == std::string_view::npos) continue;
    const std::size_t after = first + closed + close.size();
    const std::size_t end = line_end(text, after);
    const std::string_view more = trim(text.substr(after, end - after));
    // These braces may also be a key or the start of a value, as in "{{ .key }}: value".
    const bool is_all =
        more.empty() || more.starts_with('#') || (more.ends_with(close) && more.find(": ") == std::string_view::npos);
    const bool is_conditional = rest.substr(0, closed).find("if ") != std::string_view::npos;
    if (open != "{{" || is_all || is_conditional) return end;
  }
  return std::string_view::npos;
}

bool troubles_yaml(std::string_view placeholder) {
  return is_one_of(placeholder.front(), "%@[") || placeholder.find_first_of("{:#") != std::string_view::npos;
}

}  // namespace

MaskedTemplate::MaskedTemplate(std::string_view text) : text_(text) {
  const Outline outline(text);
  std::size_t done = 0;
  for (const Line& line : outline.lines()) {
    // In a comment or a script, YAML takes anything.
    if (line.first < done || !line.is_code()) continue;
    const std::size_t end = end_of_directive(text, line.first);
    if (end == std::string_view::npos) {
      mask_line(text, line.first, line.end);
      continue;
    }
    done = end;
    for (std::size_t at = line.first; at < done; at = next_line(text, at))
      mask(at, line_end(text, at) - at, kBranchMark);
  }
}

void MaskedTemplate::mask_line(std::string_view text, std::size_t first, std::size_t end) {
  const std::string_view line = trim(text.substr(first, end - first));
  std::string_view rest = line;
  while (const std::optional<std::string_view> found = find_placeholder(rest)) {
    const auto begin = static_cast<std::size_t>(found->data() - text.data());
    // A word alone on its line may as well be the value of the key above.
    if (found->size() == line.size() && !is_letter_or_digit(line[0])) {
      mask(begin, found->size(), kLinesMark);
    } else if (troubles_yaml(*found) && !is_letter_or_digit(found->front())) {
      mask(begin, found->size(), kValueMark);
    }
    rest.remove_prefix(static_cast<std::size_t>(found->data() - rest.data()) + found->size());
  }
}

// Empty if the text has used them all up.
std::string MaskedTemplate::new_mask(std::size_t length) const {
  if (length >= kMaskStart) {
    const std::size_t count = masks_.size();
    if (count >= kMaskLetters.size() * kMaskLetters.size()) return {};
    return std::string(kValueMark) + kMaskLetters[count / kMaskLetters.size()] +
           kMaskLetters[count % kMaskLetters.size()];
  }
  for (const char letter : kMaskLetters) {
    if (std::string start{'$', letter}; letter > '9' && text_.find(start) == std::string::npos) return start;
  }
  return {};
}

void MaskedTemplate::mask(std::size_t begin, std::size_t length, std::string_view mark) {
  // No message or edit holds a directive, so these need no way back.
  if (mark != kValueMark) {
    text_.replace(begin, length, (std::string(mark) + std::string(length, '_')).substr(0, length));
    return;
  }
  const std::string placeholder = text_.substr(begin, length);
  const auto [entry, is_new] = masks_.try_emplace(placeholder, placeholder);
  if (const std::string start = is_new ? new_mask(length) : ""; !start.empty()) {
    entry->second = start + std::string(length - start.size(), '_');
    placeholders_[start] = placeholder;
  }
  text_.replace(begin, length, entry->second);
}

void MaskedTemplate::unmask(std::string& text) const {
  for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos; ++at) {
    const bool is_short = !std::string_view(text).substr(at).starts_with(kValueMark);
    const auto found = placeholders_.find(std::string_view(text).substr(at, is_short ? kShortMaskStart : kMaskStart));
    if (found == placeholders_.end()) continue;
    // A message may have cut the mask short.
    const std::size_t end = std::min(text.find_first_not_of('_', at + found->first.size()), text.size());
    const std::size_t length = std::min(found->second.size(), end - at);
    text.replace(at, length, found->second, 0, length);
    at += length - 1;
  }
}

bool has_directives(std::string_view masked) {
  return masked.find(kLinesMark) != std::string_view::npos || has_branches(masked);
}

// ytt writes its directives, and the values that it fills in, as comments.
bool has_branches(std::string_view masked) {
  return masked.find(kBranchMark) != std::string_view::npos || masked.find("#@ ") != std::string_view::npos;
}

bool holds_for_any_rendering(std::string_view masked, const Edits& edits) {
  const auto count = [](std::string_view text, std::string_view bytes) {
    return std::ranges::count_if(text, [&](char byte) { return is_one_of(byte, bytes); });
  };
  const bool layout_is_unknown = has_directives(masked);
  std::ptrdiff_t new_quotes = 0;
  bool meets_placeholder = false;
  for (const Edit& edit : edits) {
    const std::string_view before = masked.substr(edit.begin, edit.end - edit.begin);
    const bool changes_layout = count(before, "\n") + count(edit.text, "\n") > 0 ||
                                (leads_line(masked, edit.begin) && (trim(before).empty() || trim(edit.text).empty()));
    if (layout_is_unknown && changes_layout) return false;
    const std::size_t begin = line_begin(masked, edit.begin);
    meets_placeholder = meets_placeholder || find_placeholder(masked.substr(begin, line_end(masked, edit.end) - begin));
    new_quotes += count(edit.text, "\"'") - count(before, "\"'");
  }
  // What is filled in may be a number, or bring its own quotes.
  return !meets_placeholder || new_quotes == 0;
}

}  // namespace usher::manifest
