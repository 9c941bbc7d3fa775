#pragma once

#include <map>
#include <string>
#include <string_view>

#include "manifest/text/edit.h"

namespace usher::manifest {

// A template as YAML can read it. A placeholder that YAML would trip over becomes a word of the same length that is
// still a placeholder. A directive, which is one that stands for whole lines or decides about them, becomes a comment.
// So every offset stays as it is.
class MaskedTemplate {
 public:
  explicit MaskedTemplate(std::string_view text);

  std::string_view text() const { return text_; }
  // Puts the placeholders back into a message or an edit.
  void unmask(std::string& text) const;

 private:
  void mask_line(std::string_view text, std::size_t first, std::size_t end);
  void mask(std::size_t begin, std::size_t length, std::string_view mark);
  std::string new_mask(std::size_t length) const;

  std::string text_;
  std::map<std::string, std::string, std::less<>> masks_;         // by placeholder
  std::map<std::string, std::string, std::less<>> placeholders_;  // by the start of the mask
};

// These take a part of a MaskedTemplate's text.

// Whether it has lines that only rendering will supply.
bool has_directives(std::string_view masked);
// Whether it has directives such as {% if %}, so that some of its lines exclude each other.
bool has_branches(std::string_view masked);
// Whether the edits are right whatever rendering supplies.
bool holds_for_any_rendering(std::string_view masked, const Edits& edits);

}  // namespace usher::manifest
