#include "manifest/separators.h"

#include <algorithm>
#include <unordered_set>

#include "document/layout.h"

namespace usher::manifest {

std::vector<std::size_t> glued_separators(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t at = text.find("apiVersion"); (at = text.find("---", at)) != std::string_view::npos; at += 3) {
    if (line_end(text, at) != at + 3 || text[at - 1] == '-' || text[at - 1] == ' ') continue;
    std::size_t next = next_line(text, at);
    if (text.substr(next).starts_with("# Source: ")) next = next_line(text, next);
    if (text.substr(next).starts_with("apiVersion:") || text.substr(next).starts_with("kind:")) starts.push_back(at);
  }
  return starts;
}

std::vector<std::size_t> missing_separators(const Source& source) {
  const Tape& tape = source.tree.tape;
  if (source.tree.duplicates.empty() || !source.tree.root().is_object() || tape.tokens[0].style != Style::kBlock ||
      std::ranges::any_of(tape.tokens, [](const Token& token) { return token.style == Style::kAlias; })) {
    return {};
  }
  std::vector<std::size_t> starts;
  std::unordered_set<std::string_view> keys;
  const auto is_whole = [&] { return keys.contains("apiVersion") && keys.contains("kind") && keys.size() > 2; };
  for (const std::uint32_t value : tape.children(0)) {
    const Token& key = tape.tokens[value - 1];
    if (keys.contains(key.text) && (key.text == "apiVersion" || key.text == "kind")) {
      if (!is_whole()) return {};
      starts.push_back(line_begin(source.text, key.begin));
      keys.clear();
    }
    keys.insert(key.text);
  }
  return is_whole() ? starts : std::vector<std::size_t>();
}

}  // namespace usher::manifest
