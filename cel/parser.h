#pragma once

#include <string_view>

#include "cel/evaluation.h"
#include "cel/node.h"

namespace usher::cel {

// The syntax alone: names are not resolved, and macros are still calls. The tree points into `source` and `memory`.
// Throws Mistake.
Node parse(std::string_view source, Evaluation& memory);

}  // namespace usher::cel
