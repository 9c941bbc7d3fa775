#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// CEL counts a string's characters, not its bytes. Strings are valid UTF-8.
namespace usher::cel {

std::size_t count_characters(std::string_view text);
// Where the character with this index starts; the text's size for any index past the last.
std::size_t offset_of_character(std::string_view text, std::size_t index);
void append_character(std::string& out, char32_t code);
bool is_utf8(std::string_view bytes);

}  // namespace usher::cel
