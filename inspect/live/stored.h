#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/reader.h"
#include "diagnostic/decision.h"
#include "policy/policy.h"

// Judging objects that are in a cluster already.
namespace usher::inspect::live {

// The built-in kinds, then the policy's.
std::vector<const Kind*> judged_kinds(const Policy& policy);

// Whether the chart keeps this namespace from the webhook by default.
bool is_system_namespace(std::string_view name);

// Whether the work has ended for good, in any kind's words.
bool is_finished(const Value& object);

bool has_failed(const Value& object);

Decision decide_stored(const Value& object, const Policy& policy, const ClusterView& view, bool wants_advice = true);

// The field and the hint of a finding, each line after `indent`.
std::string details_of(const Finding& finding, std::string_view indent);

}  // namespace usher::inspect::live
