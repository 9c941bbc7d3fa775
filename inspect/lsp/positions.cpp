#include "inspect/lsp/positions.h"

#include <algorithm>

namespace usher::inspect::lsp {
namespace {

// A character counts at its first byte, and twice if it has four.
std::size_t units_at(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  if ((code & 0xC0U) == 0x80) return 0;
  return code >= 0xF0 ? 2 : 1;
}

}  // namespace

Positions::Positions(std::string_view text) : text_(text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) line_starts_.push_back(at + 1);
  }
}

Json Positions::position_of(std::size_t offset) const {
  const auto start = std::prev(std::ranges::upper_bound(line_starts_, offset));
  std::size_t units = 0;
  for (const char byte : text_.substr(*start, offset - *start)) units += units_at(byte);
  return {{"line", start - line_starts_.begin()}, {"character", units}};
}

Json Positions::range(std::size_t begin, std::size_t end) const {
  return {{"start", position_of(begin)}, {"end", position_of(end)}};
}

std::size_t Positions::offset_of(const Json& position) const {
  const auto line = position.at("line").get<std::size_t>();
  const auto column = position.at("character").get<std::size_t>();
  if (line >= line_starts_.size()) return text_.size();
  std::size_t at = line_starts_[line];
  for (std::size_t units = 0; at < text_.size() && text_[at] != '\n' && text_[at] != '\r'; ++at) {
    units += units_at(text_[at]);
    if (units > column) break;
  }
  return at;
}

}  // namespace usher::inspect::lsp
