#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace usher::document {

std::size_t count_characters(std::string_view text);

// A range of a file, as a report shows it. Lines and columns count from 1, and columns count characters.
struct Place {
  std::size_t line = 1;
  std::size_t column = 1;
  // The line in three parts, the outer two cut short if it is long. Not made printable.
  std::string before;
  std::string marked;
  std::string after;

  std::size_t end_column() const { return column + count_characters(marked); }
};

// Quickest when it is asked about offsets in order.
class Locator {
 public:
  explicit Locator(std::string_view text);

  std::size_t line_of(std::size_t offset) const;
  Place place_of(std::size_t begin, std::size_t end);

 private:
  std::string_view text_;
  std::vector<std::size_t> starts_;
  std::size_t last_offset_ = 0;
  std::size_t last_column_ = 1;
};

}  // namespace usher::document
