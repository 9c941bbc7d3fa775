#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/selectors.h"

namespace usher::scheduling {

// What requirements on one key leave of its values.
struct KeyOutcome {
  bool satisfiable = true;
  // The requirement that lists values, if one does, and those of them that all the others admit.
  const Requirement* listing = nullptr;
  std::vector<std::string_view> values;
};

KeyOutcome solve_key(std::span<const Requirement* const> requirements);

}  // namespace usher::scheduling
