#pragma once

#include <set>
#include <string>

#include "diagnostic/decision.h"
#include "validators/request.h"

// Kinds that nobody has described may still hold pod specs, which can be told by their shape.
namespace usher::validators {

// The items of `podSets` that would describe the object's pod specs, each as one line of YAML.
std::set<std::string> pod_sets_by_shape(const Value& object, bool with_counts);

// An item for a policy's `kinds`, indented for that place.
std::string kind_entry(std::string_view group, std::string_view kind, const std::set<std::string>& pod_sets);

// Applies the rules that need no count. It may be wrong about the kind, so it gives only warnings and repairs nothing.
void judge_by_shape(const Request& request, const Context& context, Decision& decision);

}  // namespace usher::validators
