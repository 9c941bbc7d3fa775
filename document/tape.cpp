#include "document/tape.h"

#include <fmt/core.h>

#include <algorithm>

#include "document/encoding.h"

namespace usher::document {
namespace {

constexpr std::string_view kJsonSpace = " \t\r\n";

bool opens_json_object(std::string_view text) {
  const std::size_t brace = text.find_first_not_of(kJsonSpace);
  if (brace == std::string_view::npos || text[brace] != '{') return false;
  const std::size_t first = text.find_first_not_of(kJsonSpace, brace + 1);
  return first != std::string_view::npos && (text[first] == '"' || text[first] == '}');
}

std::size_t end_of_json_object(std::string_view text) {
  std::size_t depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string) {
      if (text[at] == '\\') ++at;
    } else if (text[at] == '{') {
      ++depth;
    } else if (text[at] == '}' && --depth == 0) {
      return at + 1;
    }
  }
  return text.size();
}

}  // namespace

std::vector<std::uint32_t> Tape::children(std::uint32_t index) const {
  const std::uint32_t key = tokens[index].type == Type::kObject ? 1 : 0;
  std::vector<std::uint32_t> found;
  for (std::uint32_t at = index + 1 + key; at < tokens[index].next; at = tokens[at].next + key) found.push_back(at);
  return found;
}

std::string_view Tape::keep(std::string_view value, std::string_view source, std::size_t probable_offset) {
  const std::string_view slice = source.substr(std::min(probable_offset, source.size()), value.size());
  return slice == value ? slice : std::string_view(strings.emplace_back(value));
}

void Tape::clear() {
  tokens.clear();
  strings.clear();
  fault.reset();
  json = false;
}

ParseError too_deep(std::size_t offset, const Limits& limits) {
  return {ParseError::Kind::kFatal, offset,
          fmt::format("the document is nested more than {} levels deep", limits.depth)};
}

ParseError too_many_values(std::size_t offset, const Limits& limits) {
  return {ParseError::Kind::kFatal, offset,
          fmt::format("the document holds more than {} keys and values", limits.values)};
}

std::vector<Piece> split_documents(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<Piece> pieces;
  bool may_be_json = opens_json_object(text);
  while (may_be_json) {
    const std::size_t end = end_of_json_object(text);
    if (!opens_json_object(text.substr(end))) break;
    pieces.push_back({text.substr(0, end), true});
    text.remove_prefix(end);
  }
  // kubectl cuts at each line that starts with three dashes, whatever YAML would make of it.
  while (!text.empty()) {
    std::size_t end = text.find("---", 1);
    while (end != std::string_view::npos && text[end - 1] != '\n') end = text.find("---", end + 1);
    end = std::min(end, text.size());
    pieces.push_back({text.substr(0, end), may_be_json});
    text.remove_prefix(end);
    may_be_json = false;
  }
  return pieces;
}

void read_piece(const Piece& piece, const Limits& limits, Tape& tape) {
  tape.clear();
  std::optional<ParseError> json_fault;
  if (piece.may_be_json) {
    read_json(piece.text, limits, tape);
    if (!tape.fault || tape.fault->kind == ParseError::Kind::kFatal) return;
    json_fault = tape.fault;
    tape.clear();
  }
  // kubectl gives broken JSON a second chance as YAML, and reports the first failure.
  read_yaml(piece.text, limits, tape);
  tape.json = opens_json_object(piece.text.substr(std::min(piece.text.find_first_not_of('-'), piece.text.size())));
  if (json_fault && tape.refused() && tape.fault->kind == ParseError::Kind::kGrammar) tape.fault = json_fault;
}

}  // namespace usher::document
