#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cel/program.h"

namespace usher::cel {

// What is known of a value before a run.
struct Shape {
  Kind kind = Kind::kAny;
  // A list's items, a map's values, or what an optional holds. Null if they may be anything.
  const Shape* element = nullptr;
  // If there are any, the map has no other keys.
  std::vector<std::pair<std::string, const Shape*>> fields;
};

// For an expression that no API server has checked. Throws Mistake for the program's suspicion, a field that does not
// exist, operands of the wrong type, or a result that cannot be of the kind `result`.
void check(const Program& program, std::span<const Shape* const> variables, Kind result);

}  // namespace usher::cel
