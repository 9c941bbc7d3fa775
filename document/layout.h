#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Lines, columns and spellings of YAML text. Offsets and columns count bytes from 0.
namespace usher::document {

inline bool is_one_of(char byte, std::string_view bytes) { return bytes.find(byte) != std::string_view::npos; }

std::size_t line_begin(std::string_view text, std::size_t offset);
// Before the line's "\n" or "\r\n".
std::size_t line_end(std::string_view text, std::size_t offset);
std::size_t next_line(std::string_view text, std::size_t offset);
std::size_t column_of(std::string_view text, std::size_t offset);
// Whether only spaces come before `offset` on its line.
bool leads_line(std::string_view text, std::size_t offset);

// `text` with each line but the first moved from column `from` to column `to`.
std::string reindented(std::string_view text, std::size_t from, std::size_t to);

// In the quotes that need the fewest escapes; always in double ones for JSON.
std::string in_quotes(std::string_view value, bool json = false);
// Whether YAML reads it as the same string without quotes, wherever it stands.
bool needs_no_quotes(std::string_view value);
// In quotes only if it needs them.
std::string spelt(std::string_view value, bool json);

}  // namespace usher::document
