#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "cel/val.h"

namespace usher::cel {

struct Function;

// The comments list a node's operands.
enum class Op : std::uint8_t {
  kConstant,
  kName,      // as parsed; it becomes one of the next two, or a constant
  kVariable,  // `slot` is its place among the program's variables
  kLocal,     // `slot` counts the locals that were bound after it
  kSelect,    // map; the key is `name`
  kHas,       // the same
  kIndex,     // list or map, key
  kCall,      // arguments; a method's receiver is the first, and its name starts with a dot
  kAnd,       // two or more
  kOr,
  kChoice,  // condition, then, else
  kList,    // items
  kMap,     // key, value, key, value...
  kOrElse,  // optional, alternative: .or() and .orValue()
  // These bind one local for their second operand.
  kBind,        // value, body
  kOptMap,      // optional, body
  kOptFlatMap,  // optional, body
  // Loops. Their operands are the range, a filter if they have one, and the body.
  kAll,
  kExists,
  kExistsOne,
  kTransformList,
  kTransformMap,
  kTransformMapEntry,
  kSortBy,
};

struct Node {
  Op op = Op::kConstant;
  std::size_t offset = 0;
  std::string_view name;
  Val constant;
  std::vector<Node> operands;
  std::vector<const Function*> overloads;
  std::size_t slot = 0;
  // a.?b and a[?b]
  bool asks_optionally = false;
  // An item or value that is written with `?`, and is left out if it holds nothing.
  bool may_be_left_out = false;
  // A loop that binds the index or key, and then the value.
  bool binds_two = false;
  int depth = 1;
  std::size_t node_count = 1;

  bool is_loop() const { return op >= Op::kAll; }
};

}  // namespace usher::cel
