#pragma once

#include <string_view>

#include "diagnostic/decision.h"
#include "policy/policy.h"
#include "view/cluster_view.h"

// Judging objects that are in a cluster already.
namespace usher::inspect::live {

// Whether the chart keeps this namespace from the webhook by default.
bool is_system_namespace(std::string_view name);

Decision decide_stored(const Value& object, const Policy& policy, const ClusterView& view, bool wants_advice = true);

// The findings of a decision that may still stop an object once it is stored. What only the policy forbids does not.
Decision as_prediction(const Decision& decision, const Policy& policy);

}  // namespace usher::inspect::live
