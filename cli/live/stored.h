#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cluster/reader.h"
#include "model/decision.h"
#include "model/policy.h"

// Judging objects that are in a cluster already.
namespace usher::cli::live {

// The built-in kinds, then the policy's.
std::vector<const model::Kind*> judged_kinds(const model::Policy& policy);

// Whether the chart keeps this namespace from the webhook by default.
bool is_system_namespace(std::string_view name);

// Whether the work has ended for good, in any kind's words.
bool is_finished(const model::Value& object);

bool has_failed(const model::Value& object);

model::Decision decide_stored(const model::Value& object, const model::Policy& policy, const model::ClusterView& view,
                              bool wants_advice = true);

// The field and the hint of a finding, each line after `indent`.
std::string details_of(const model::Finding& finding, std::string_view indent);

}  // namespace usher::cli::live
