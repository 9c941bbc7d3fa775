#pragma once

#include "inspect/stuck/situation.h"

namespace usher::inspect::stuck {

// For work that waits its turn, a line each: who holds what it waits for, who has borrowed its queue's quota, and how
// many wait ahead of it. It looks at the whole inventory, and lists the ClusterQueues for their status.
std::vector<std::string> describe_turn(const Observation& wait, const Facts& facts, live::Api& api);

}  // namespace usher::inspect::stuck
