#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cel/evaluation.h"

namespace usher::cel {

struct Token {
  enum class Sort { kEnd, kSymbol, kWord, kQuotedName, kLiteral };

  Sort sort = Sort::kEnd;
  std::size_t offset = 0;
  std::string_view text;
  // Of a literal. An int is still without its sign, so it may be as large as a uint.
  Val value;
};

// The last token is kEnd. Strings are kept in `memory`. Throws Mistake.
std::vector<Token> tokenize(std::string_view source, Evaluation& memory);

}  // namespace usher::cel
