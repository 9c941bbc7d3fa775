#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "scheduling/demand.h"

namespace usher::scheduling {

// The node labels of a Topology, widest first.
using Levels = std::span<const std::string>;

// The level's position; past the end if it is not there.
std::size_t depth_of(std::string_view level, Levels levels);
bool has_all_levels(const TopologyDemand& topology, Levels levels);
// The position of the first slice that does not lie within what comes before it. Every level must be there.
std::optional<std::size_t> slice_out_of_order(const TopologyDemand& topology, Levels levels);

}  // namespace usher::scheduling
