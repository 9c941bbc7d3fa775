#pragma once

#include <string_view>
#include <vector>

#include "scheduling/levels.h"

namespace usher::validators {

class Subject;

using scheduling::Levels;

// The Topologies that the workload's queue can reach; where none is known, the policy's levels. Empty if unknown.
std::vector<Levels> reachable_topologies(const Subject& subject);
// All their levels, each once.
std::vector<std::string_view> reachable_levels(const Subject& subject);

}  // namespace usher::validators
