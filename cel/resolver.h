#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cel/evaluation.h"
#include "cel/mistake.h"
#include "cel/node.h"

namespace usher::cel {

// What the constants of a program point into.
struct Constants {
  Evaluation memory;
  std::vector<std::shared_ptr<const void>> patterns;
};

// Does all that need not wait for a run: finds variables and functions, expands macros, and works out constants.
// Returns the first thing that it could not make sense of. Throws Mistake for a malformed macro or map.
std::optional<Mistake> resolve(Node& root, std::span<const std::string_view> variables, Constants& constants);

}  // namespace usher::cel
