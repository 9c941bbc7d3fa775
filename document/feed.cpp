#include "document/feed.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/utf.hpp>

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "document/layout.h"

namespace usher::document {
namespace {

// Unicode sets these two aside for a program's own use.
constexpr std::string_view kColonMask = "\uFDD0";
constexpr std::string_view kBackslashMask = "\uFDD1";

bool is_ascii(std::string_view text) {
  std::uint64_t seen = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    seen |= word;
  }
  for (const char byte : text) seen |= static_cast<unsigned char>(byte);
  return (seen & 0x8080808080808080) == 0;
}

bool is_copied_as_it_is(char byte, bool masks) {
  return static_cast<unsigned char>(byte) < 0x80 && (!masks || (byte != ':' && byte != '\\'));
}

std::string_view mask_at(std::string_view text, std::size_t at) {
  if (at == 0 || at + 1 == text.size()) return {};
  if (text[at] == ':' && is_one_of(text[at + 1], ",[]{}") && !is_one_of(text[at - 1], "\"']} ")) return kColonMask;
  if (text[at] == '\\' && text[at + 1] == '\'' && (at - text.find_last_not_of('\\', at)) % 2 == 1) {
    return kBackslashMask;
  }
  return {};
}

}  // namespace

Feed::Feed(std::string_view text, bool masks) : text_(text) {
  if (masks || !is_ascii(text)) translate(masks);
  // kubectl ends every line, which shows in a block of text at the end of a file.
  if (!text.empty() && !text.ends_with('\n')) copy_ = std::string(input()) + '\n';
}

void Feed::translate(bool masks) {
  namespace utf = boost::locale::utf;
  copy_.reserve(text_.size());
  std::size_t extra_bytes = 0;
  for (std::size_t at = 0; at < text_.size();) {
    std::size_t end = at;
    while (end < text_.size() && is_copied_as_it_is(text_[end], masks)) ++end;
    copy_ += text_.substr(at, end - at);
    at = end;
    if (at == text_.size()) break;
    if (static_cast<unsigned char>(text_[at]) < 0x80) {
      const std::string_view mask = mask_at(text_, at);
      copy_ += mask.empty() ? text_.substr(at, 1) : mask;
      ++at;
      continue;
    }
    const char* const first = text_.data() + at;
    const char* last = first;
    const utf::code_point point = utf::utf_traits<char>::decode(last, text_.data() + text_.size());
    if (point == utf::illegal || point == utf::incomplete) {
      copy_ += "\uFFFD";  // as kubectl does
      ++at;
      continue;
    }
    const auto width = static_cast<std::size_t>(last - first);
    copy_.append(first, width);
    wide_.push_back({at - extra_bytes, extra_bytes + width - 1});
    extra_bytes += width - 1;
    at += width;
  }
}

std::size_t Feed::offset_of(std::size_t character) const {
  if (!wide_.empty()) {
    const auto after = std::ranges::lower_bound(wide_, character, {}, &Wide::character);
    if (after != wide_.begin()) character += std::prev(after)->extra_bytes;
  }
  return std::min(character, text_.size());
}

std::string Feed::unmasked(std::string_view scalar, bool double_quoted) {
  std::string text(scalar);
  boost::replace_all(text, kColonMask, ":");
  boost::replace_all(text, kBackslashMask, double_quoted ? "" : "\\");
  return text;
}

}  // namespace usher::document
