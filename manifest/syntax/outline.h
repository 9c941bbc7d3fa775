#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "manifest/text/edit.h"

namespace usher::manifest {

// One line as a person sees it, whether or not it parses. All positions are offsets into the text.
struct Line {
  enum class Kind {
    kBlank,
    kComment,
    kText,   // inside a `|` or `>` block
    kEntry,  // "key: value" or "key:", perhaps after dashes
    kBare,
  };

  Kind kind = Kind::kBlank;
  std::size_t begin = 0;
  std::size_t first = 0;  // after the indentation
  std::size_t start = 0;  // after the dashes too
  std::size_t colon = 0;  // `start` unless it is an entry
  std::size_t value = 0;
  std::size_t value_end = 0;  // before any comment
  std::size_t end = 0;
  bool tabbed = false;          // its indentation holds more than spaces
  std::size_t text_indent = 0;  // of the block of text that it follows or is in; 0 if there is none

  bool is_code() const { return kind == Kind::kEntry || kind == Kind::kBare; }
  bool has_dash() const { return start > first; }
  bool opens_block() const { return value == value_end; }
  std::size_t indent() const { return first - begin; }
  // A list may stand level with its key, so a dash counts as half a column.
  std::size_t depth() const { return 2 * indent() + (has_dash() ? 1 : 0); }
  std::size_t column() const { return start - begin; }
};

class Outline {
 public:
  explicit Outline(std::string_view text);

  std::string_view text() const { return text_; }
  std::string_view slice(std::size_t begin, std::size_t end) const { return text_.substr(begin, end - begin); }
  std::string_view key(const Line& line) const { return slice(line.start, line.colon); }
  std::string_view value(const Line& line) const { return slice(line.value, line.value_end); }
  // Its key, or else what it holds.
  std::string_view name(const Line& line) const { return line.kind == Line::Kind::kEntry ? key(line) : value(line); }

  const std::vector<Line>& lines() const { return lines_; }
  const Line& at(std::size_t offset) const;
  // The neighbours that hold code; null at either end.
  const Line* before(const Line& line) const;
  const Line* after(const Line& line) const;
  // Going up from `line`, itself included: each line that is indented less than the last, and the first of each one's
  // siblings.
  std::vector<const Line*> lineage(const Line* line) const;
  // The usual indentation of a map under its key.
  std::size_t step() const { return step_; }

 private:
  std::string_view text_;
  std::vector<Line> lines_;
  std::size_t step_ = 2;
};

// For a text that starts with a quote or a bracket: the length up to and with its partner, or npos.
std::size_t closed_length(std::string_view text);
// For a text that starts with "key:" and then a space or nothing: the position of that colon, or npos.
std::size_t colon_of_key(std::string_view text);
// Whether it is "|", ">-" or the like.
bool is_block_header(std::string_view value);

}  // namespace usher::manifest
