#pragma once

#include <string_view>
#include <vector>

#include "document/tape.h"

#include "manifest/text/edit.h"

namespace usher::manifest {

// How far one reading of a text is from what the schema accepts, and from what people write.
struct Penalty {
  static constexpr int kSlight = 1;
  static constexpr int kUnusual = 3;
  static constexpr int kUnknown = 4;
  static constexpr int kUnlikely = 6;
  static constexpr int kWrong = 10;  // the schema refuses it
  // Stands for a parent line that is lost, and that nobody can name.
  static constexpr std::string_view kUnnamedKey = "(lost)";

  // A key or value that may stand in the wrong place.
  struct Suspect {
    std::size_t offset = 0;
    std::size_t end_of_map = 0;   // that holds it
    bool is_joined_item = false;  // a list item that is read as more of the item above it
  };

  int total = 0;
  int worst_in_range = 0;
  std::size_t data = 0;  // a hash, the same for two readings with the same data
  std::vector<Suspect> suspects;
};

// The tape may end in a fault. `step` is the text's usual indentation, and the range is that of an edit.
Penalty penalty_of(const Tape& tape, std::string_view text, std::size_t step, std::size_t begin = 0,
                   std::size_t end = 0);

// The offset of the dash, if the token is a value without quotes that goes on in a line that starts with "- ".
std::size_t joined_item_in(const Token& token, std::string_view text);

}  // namespace usher::manifest
