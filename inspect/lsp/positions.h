#pragma once

#include <string_view>
#include <vector>

#include "inspect/json.h"

namespace usher::inspect::lsp {

// Between offsets in bytes and the protocol's positions, whose columns count UTF-16 units.
class Positions {
 public:
  explicit Positions(std::string_view text);

  Json range(std::size_t begin, std::size_t end) const;
  // A position past the end of its line, or of the text, is at that end.
  std::size_t offset_of(const Json& position) const;

 private:
  Json position_of(std::size_t offset) const;

  std::string_view text_;
  std::vector<std::size_t> line_starts_{0};
};

}  // namespace usher::inspect::lsp
