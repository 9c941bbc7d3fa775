#include "manifest/placeholders.h"

#include "base/placeholder.h"
#include "base/text.h"
#include "document/layout.h"

#include "manifest/text/edit.h"

namespace usher::manifest {
namespace {

// A mask is a mark, two letters that tell it from the others, and padding. No file has a reason to hold these marks.
constexpr std::string_view kValueMark = "$Q";
constexpr std::string_view kLinesMark = "#^";
constexpr std::string_view kInstructionMark = "#`";
constexpr std::size_t kShortestMask = 4;
constexpr std::string_view kMaskLetters = "qzjxkvwbfghmpyQZJXKVWBFGHMP0123456789acdeilnorstu";

}  // namespace

MaskedTemplate::MaskedTemplate(std::string_view text) : text_(text) {
  std::size_t at = 0;
  while (const std::optional<std::string_view> found = find_placeholder(text.substr(at))) {
    const auto begin = static_cast<std::size_t>(found->data() - text.data());
    at = begin + found->size();
    const bool is_instruction = found->starts_with('{');
    const bool starts_line = begin == 0 || (is_one_of(text[begin - 1], " \n") && leads_line(text, begin));
    const std::string_view rest = starts_line ? trim(text.substr(at, line_end(text, at) - at)) : "-";
    if (found->starts_with("{%")
            ? starts_line
            : rest.empty() || (is_instruction && rest.ends_with("}}") && rest.find(": ") == std::string_view::npos)) {
      at = line_end(text, at);
      mask(begin, at - begin, is_instruction ? kInstructionMark : kLinesMark);
    } else if (found->back() == '}') {
      mask(begin, found->size(), kValueMark);
    }
  }
}

void MaskedTemplate::mask(std::size_t begin, std::size_t length, std::string_view mark) {
  const std::size_t count = masks_.size();
  if (length < kShortestMask || count == kMaskLetters.size() * kMaskLetters.size()) return;
  const std::string placeholder = text_.substr(begin, length);
  const std::string start =
      std::string(mark) + kMaskLetters[count / kMaskLetters.size()] + kMaskLetters[count % kMaskLetters.size()];
  const auto [entry, is_new] =
      masks_.try_emplace(std::string(mark) + placeholder, start + std::string(length - kShortestMask, '_'));
  if (is_new) placeholders_[start] = placeholder;
  text_.replace(begin, length, entry->second);
}

void MaskedTemplate::unmask(std::string& text) const {
  for (std::size_t at = 0; (at = text.find_first_of("$#", at)) != std::string::npos; ++at) {
    const auto found = placeholders_.find(std::string_view(text).substr(at, kShortestMask));
    if (found == placeholders_.end()) continue;
    // A message may have cut the mask short.
    const std::size_t length =
        std::min(found->second.size(), std::min(text.find_first_not_of('_', at + kShortestMask), text.size()) - at);
    text.replace(at, length, found->second, 0, length);
    at += length - 1;
  }
}

bool MaskedTemplate::gains_lines(std::string_view masked) {
  return masked.find(kLinesMark) != std::string_view::npos || has_instructions(masked);
}

bool MaskedTemplate::has_instructions(std::string_view masked) {
  return masked.find(kInstructionMark) != std::string_view::npos;
}

}  // namespace usher::manifest
