#pragma once

#include <vector>

#include "validators/queue/placement.h"

namespace usher::validators::trees {

// What `queues.key`, `queues.writeTo` and the policy's tree make of a workload. There is one placement at most,
// unless the key is a scheduler's own and the pod sets give it different values.
std::vector<Placement> place_by_policy(const Workload& workload, const User* user, const Context& context,
                                       std::string_view recorded);

}  // namespace usher::validators::trees
