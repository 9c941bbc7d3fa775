#pragma once

#include <map>
#include <string>
#include <string_view>

namespace usher::manifest {

// A template as YAML can read it. Each placeholder becomes a word of the same length that is still a placeholder, and
// one that stands for whole lines becomes a comment. So every offset stays as it is.
class MaskedTemplate {
 public:
  explicit MaskedTemplate(std::string_view text);

  std::string_view text() const { return text_; }
  // Puts the placeholders back into a message or an edit.
  void unmask(std::string& text) const;

  // Whether a part of text() has lines that only rendering will supply.
  static bool gains_lines(std::string_view masked);
  // Whether it has instructions such as {% if %}, so that some of its lines exclude each other.
  static bool has_instructions(std::string_view masked);

 private:
  void mask(std::size_t begin, std::size_t length, std::string_view mark);

  std::string text_;
  std::map<std::string, std::string, std::less<>> masks_;         // by placeholder
  std::map<std::string, std::string, std::less<>> placeholders_;  // by the start of the mask
};

}  // namespace usher::manifest
