#pragma once

#include "diagnostic/decision.h"
#include "validators/request.h"

namespace usher::validators {

// The one verdict behind the webhook and every subcommand.
Decision decide(const Request& request, const Context& context);

// For a finding that the manifest reader made: its severity under the policy and the object's own waivers.
// `object` may be absent.
Severity grade_file_finding(const Finding& finding, const Value& object, const Policy& policy);

// Whether the object has an owner of a kind that usher judges in its place.
bool has_judged_owner(const Value& object, const Policy& policy);

}  // namespace usher::validators
