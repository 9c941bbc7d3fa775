#pragma once

#include "diagnostic/decision.h"
#include "server/review.h"

namespace usher::server {

// The chart sends usher the ConfigMap of its own policy, and no other.
bool changes_policy(const Review& review);

// Refuses a policy that does not load, in any mode, since no new pod could start with it. One that comes with another
// version of usher is only warned of: that version may understand it.
Decision decide_on_policy(const Review& review);

}  // namespace usher::server
