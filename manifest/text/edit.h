#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "document/layout.h"

namespace usher::manifest {

// This layer works on a document's tokens and text throughout.
using namespace document;

struct Edit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;

  auto operator<=>(const Edit&) const = default;
};

// In order of position, and not overlapping.
using Edits = std::vector<Edit>;

std::string edited(std::string_view text, std::span<const Edit> edits);

// Whole lines of a text, and what edits turn them into.
struct Hunk {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

// A line is followed for `reach` bytes at most on either side of an edit.
std::vector<Hunk> hunks_of(std::string_view text, std::span<const Edit> edits,
                           std::size_t reach = std::string_view::npos);

// A text under repair, which remembers how it differs from the original. Its last line always has an end.
class Draft {
 public:
  explicit Draft(std::string_view original);

  std::string_view text() const { return changes_.empty() ? original_ : text_; }
  std::string_view line_end() const { return line_end_; }
  // A guess lets reading go on past a fault that cannot be repaired. It is never written.
  void apply(const Edits& edits, bool guess = false);
  // Whether a guess has touched the lines of this range.
  bool is_guessed(std::size_t begin, std::size_t end) const;
  std::size_t original_offset(std::size_t offset) const;
  // From the original to the text, less the guesses. None if the two cannot be told apart.
  Edits repairs() const;

 private:
  struct Change {
    std::size_t old_begin = 0;
    std::size_t old_end = 0;
    std::size_t begin = 0;
    std::size_t end = 0;
    bool guess = false;
  };

  std::string_view original_;
  std::string text_;
  std::string_view line_end_;
  std::vector<Change> changes_;
  bool tangled_ = false;
};

}  // namespace usher::manifest
