#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace usher::document {

struct Limits {
  std::size_t depth = 200;
  // Keys and values of one document, with its aliases expanded. Each 64 bytes of a string count as one more.
  std::size_t values = 2'000'000;
};

enum class Style : std::uint8_t { kPlain, kQuoted, kBlockText, kBlock, kFlow, kAlias };

// A key or a value as it was written. A collection is followed by its contents; a map's are key, value, key, value.
struct Token {
  std::string_view text;      // a scalar, as Value::text() gives it
  std::uint32_t begin = 0;    // at its anchor or tag, if it has one
  std::uint32_t content = 0;  // after those
  std::uint32_t end = 0;
  std::uint32_t next = 0;    // the token after this one and its contents
  std::uint32_t target = 0;  // what an alias stands for; otherwise the token itself
  Type type = Type::kNull;
  Style style = Style::kPlain;
  bool in_flow = false;
  bool merges = false;  // the key `<<`

  std::string_view written_in(std::string_view source) const { return source.substr(content, end - content); }
};

// Where reading stopped.
struct ParseError {
  enum class Kind {
    kGrammar,    // `problem` is libyaml's, and tells its state rather than the cause
    kValue,      // `problem` is the cause, here and below
    kNotFinite,  // .inf or .nan
    kSeparator,  // text follows `---` on its line
    kJson,
    kFatal,   // past a limit, or no text at all: nothing more is tried
    kUnread,  // the document is complete, and kubectl passes over the text that follows it
  };

  Kind kind = Kind::kGrammar;
  std::size_t offset = 0;
  std::string problem;
};

// One document's tokens. After a fault it holds those before it, with every collection closed.
struct Tape {
  std::vector<Token> tokens;
  std::list<std::string> strings;  // scalars that are no slice of the source
  std::optional<ParseError> fault;
  bool json = false;

  bool refused() const { return fault && fault->kind != ParseError::Kind::kUnread; }
  const Token& resolved(std::uint32_t index) const { return tokens[tokens[index].target]; }
  // The tokens of a list's items, or of a map's values. A value's key is the token before it.
  std::vector<std::uint32_t> children(std::uint32_t index) const;
  // A lasting view of a scalar: of `source` if that holds it at `probable_offset`, and otherwise of a copy.
  std::string_view keep(std::string_view value, std::string_view source, std::size_t probable_offset);
  void clear();
};

// Both start from an empty tape, whose tokens then point into `text`.
void read_yaml(std::string_view text, const Limits& limits, Tape& tape);
void read_json(std::string_view text, const Limits& limits, Tape& tape);

ParseError too_deep(std::size_t offset, const Limits& limits);
ParseError too_many_values(std::size_t offset, const Limits& limits);

// What kubectl takes for one document, with the `---` line before it.
struct Piece {
  std::string_view text;
  bool may_be_json = false;
};

// The pieces are all of `text`, in order, less a byte-order mark.
std::vector<Piece> split_documents(std::string_view text);
void read_piece(const Piece& piece, const Limits& limits, Tape& tape);

}  // namespace usher::document
