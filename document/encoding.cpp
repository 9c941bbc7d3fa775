#include "document/encoding.h"

#include <boost/locale/encoding_utf.hpp>

namespace usher::document {
namespace {

// Which byte of each pair is the high one.
std::optional<std::size_t> utf16_high_byte(std::string_view bytes) {
  if (bytes.starts_with("\xFE\xFF")) return 0;
  if (bytes.starts_with("\xFF\xFE")) return 1;
  return std::nullopt;
}

}  // namespace

std::optional<std::string> from_utf16(std::string_view bytes) {
  const auto high = utf16_high_byte(bytes);
  if (!high) return std::nullopt;
  std::u16string units;
  for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
    units += static_cast<char16_t>(static_cast<unsigned char>(bytes[*high]) << 8 |
                                   static_cast<unsigned char>(bytes[1 - *high]));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

std::string encode_like(std::string_view original, std::string text) {
  const auto high = utf16_high_byte(original);
  if (!high) return text;
  std::string bytes;
  for (const char16_t unit : boost::locale::conv::utf_to_utf<char16_t>(text)) {
    bytes += static_cast<char>(*high == 0 ? unit >> 8 : unit);
    bytes += static_cast<char>(*high == 0 ? unit : unit >> 8);
  }
  return bytes;
}

}  // namespace usher::document
