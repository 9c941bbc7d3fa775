#pragma once

#include <optional>
#include <string>
#include <string_view>

// kubectl reads UTF-16 where a byte-order mark announces it, which is what Windows PowerShell's `>` writes.
namespace usher::document {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // in UTF-8

// Nothing if the bytes are not marked as UTF-16.
std::optional<std::string> from_utf16(std::string_view bytes);
// `text` in the encoding of `original`.
std::string encode_like(std::string_view original, std::string text);

}  // namespace usher::document
