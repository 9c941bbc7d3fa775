#include "scheduling/levels.h"

#include <algorithm>

#include "base/text.h"

namespace usher::scheduling {

std::size_t depth_of(std::string_view level, Levels levels) {
  return static_cast<std::size_t>(std::find(levels.begin(), levels.end(), level) - levels.begin());
}

bool has_all_levels(const TopologyDemand& topology, Levels levels) {
  return (!topology.level || contains(levels, *topology.level)) &&
         std::ranges::all_of(topology.slices, [&](const auto& slice) { return contains(levels, slice.level); });
}

std::optional<std::size_t> slice_out_of_order(const TopologyDemand& topology, Levels levels) {
  // A slice may have the same level as the pod set, or as the slice before it.
  std::size_t widest = topology.level ? depth_of(*topology.level, levels) : 0;
  for (std::size_t i = 0; i < topology.slices.size(); ++i) {
    const std::size_t depth = depth_of(topology.slices[i].level, levels);
    if (depth < widest) return i;
    widest = depth;
  }
  return std::nullopt;
}

}  // namespace usher::scheduling
