#pragma once

#include <optional>
#include <string_view>

#include "validators/subject.h"

// Where the policy grades or waives a rule for some workloads only. Neither applies to a rule that guards access.
namespace usher::validators {

// Nothing if it depends on labels that are not known.
std::optional<bool> is_in_scope(const NamespaceScope& scope, const Subject& subject);

// What the policy sets for this rule or its family in the workload's namespace, or else everywhere. Null if nothing.
const Severity* severity_in_namespace(std::string_view id, const Subject& subject);

// The waiver of this rule for the workload, or null. One that has ended counts only if there is no other.
const Waiver* find_waiver(std::string_view id, const Subject& subject);

}  // namespace usher::validators
