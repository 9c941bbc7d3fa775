#pragma once

#include <cstdint>
#include <optional>

#include "scheduling/topology_shortfall.h"

namespace usher::scheduling {

// Holds one pod set against the domains of one flavor. Nothing if the pods fit, or usher cannot tell. `steps` is what
// the search may still spend. Without an assignment, only the other sets that have no choice count as in this flavor.
std::optional<Shortfall> shortfall_in(const Fitting& fitting, const FlavorSlot& slot, const PodSetDemand& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps,
                                      const Assignment* assignment = nullptr);

}  // namespace usher::scheduling
