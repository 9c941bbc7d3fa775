#pragma once

#include <map>
#include <string>
#include <string_view>

#include "inspect/checker.h"

namespace usher::inspect::lsp {

struct Completions {
  // The word that a choice replaces.
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_quoted = false;
  std::map<std::string, std::string> choices;  // each with a few words about it
};

// The queues, topology levels or node labels that may stand at `offset`. It reads lines and not YAML, since text that
// is being typed seldom parses.
Completions complete(std::string_view text, std::size_t offset, const Checker& checker);

}  // namespace usher::inspect::lsp
