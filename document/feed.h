#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace usher::document {

// What libyaml is given to read in place of a text, character for character, and the way back to the text's bytes.
class Feed {
 public:
  // With `masks`, two things that kubectl takes and libyaml does not are hidden: "\'", and [a:] in brackets.
  Feed(std::string_view text, bool masks);

  std::string_view input() const { return copy_.empty() ? text_ : copy_; }
  // libyaml counts characters.
  std::size_t offset_of(std::size_t character) const;
  // A scalar as it would be without the masks.
  static std::string unmasked(std::string_view scalar, bool double_quoted);

 private:
  struct Wide {
    std::size_t character;
    std::size_t extra_bytes;  // of this character and all before it
  };

  void translate(bool masks);

  std::string_view text_;
  std::string copy_;
  std::vector<Wide> wide_;
};

}  // namespace usher::document
