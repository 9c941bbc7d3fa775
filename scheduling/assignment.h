#pragma once

#include <span>

#include "scheduling/flavor_options.h"

namespace usher::scheduling {

// Whether the slots of one resource group can each take a flavor with their requests added up.
// The search is bounded, and answers true when it gives up.
bool fit_together(std::span<const FlavorSlot* const> slots);

// A flavor for each slot, in the order of the slots.
using Assignment = std::vector<const KueueFlavor*>;

// The assignments that Kueue tries, one in each scheduling cycle. It goes by quota alone, and if the pods then do not
// fit the nodes, it moves every slot on to its next flavor at once. So it can miss an assignment that would fit.
// Empty if usher cannot tell, or if there are too many to list.
std::vector<Assignment> assignments_tried(std::span<const FlavorSlot> slots, const ClusterQueue& queue);

}  // namespace usher::scheduling
