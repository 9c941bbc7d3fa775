#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "base/value.h"
#include "document/tape.h"

namespace usher::document {

// A key written twice in one map. Each number is the token of a value, whose key is the token before it.
struct Duplicate {
  const Value* map = nullptr;
  std::uint32_t earlier = 0;
  std::uint32_t later = 0;
};

// A document as written, and the data that kubectl would send for it. Value::origin() is an index into the tape.
// Both point into the text that was read.
struct Tree {
  Tape tape;
  Document data;
  std::vector<Duplicate> duplicates;

  // The root is absent if the document is empty or refused.
  void read(const Piece& piece, const Limits& limits = {});
  const Value& root() const { return data.root(); }
  const Token& token(const Value& node) const { return tape.tokens[node.origin()]; }
  // Null for an item of a list, for the root, and for a field that an item takes from its List.
  const Token* key_token(const Value& node) const;
};

// The data of one token of a sound tape, also of one that a later duplicate hides.
Document data_of(const Tape& tape, std::uint32_t token);

// The root if it is a map, or the items of a List.
std::vector<const Value*> objects_of(const Value& root);

// The same objects, from a sound tape, with the nodes of only one item in memory at a time. Throws Fault.
void visit_objects(const Tape& tape, const Limits& limits, const std::function<void(const Value&)>& visit);

}  // namespace usher::document
