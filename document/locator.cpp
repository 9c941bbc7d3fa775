#include "document/locator.h"

#include <algorithm>

#include "base/text.h"
#include "document/encoding.h"
#include "document/layout.h"

namespace usher::document {
namespace {

constexpr std::size_t kExcerptPart = 120;

bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

}  // namespace

std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

Locator::Locator(std::string_view text)
    : text_(text), starts_{text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0} {
  for (std::size_t at = 0; (at = next_line(text, at)) < text.size();) starts_.push_back(at);
  last_offset_ = starts_.front();
}

std::size_t Locator::line_of(std::size_t offset) const {
  return std::max<std::size_t>(1, std::ranges::upper_bound(starts_, offset) - starts_.begin());
}

Place Locator::place_of(std::size_t begin, std::size_t end) {
  Place place{line_of(begin)};
  std::size_t first = starts_[place.line - 1];
  std::size_t last = place.line < starts_.size() ? starts_[place.line] : text_.size();
  while (last > first && (text_[last - 1] == '\n' || text_[last - 1] == '\r')) --last;
  begin = std::clamp(begin, first, last);
  end = std::clamp(end, begin, last);

  if (last_offset_ < first || last_offset_ > begin) {
    last_offset_ = first;
    last_column_ = 1;
  }
  last_column_ += count_characters(text_.substr(last_offset_, begin - last_offset_));
  place.column = last_column_;
  last_offset_ = begin;

  if (begin - first > kExcerptPart) {
    place.before = "...";
    first = begin - kExcerptPart / 2;
    while (first < begin && !starts_character(text_[first])) ++first;
  }
  place.before += text_.substr(first, begin - first);
  place.marked = shorten(text_.substr(begin, end - begin), kExcerptPart);
  if (end - begin <= kExcerptPart) place.after = shorten(text_.substr(end, last - end), kExcerptPart);
  return place;
}

}  // namespace usher::document
