#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "workload/workload.h"

namespace usher::validators {

// What requirements on one key leave of its values.
struct KeyOutcome {
  bool satisfiable = true;
  // The requirement that lists values, if one does, and those of them that all the others admit.
  const NodeRequirement* listing = nullptr;
  std::vector<std::string_view> values;
};

KeyOutcome solve_key(std::span<const NodeRequirement* const> requirements);

}  // namespace usher::validators
