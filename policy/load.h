#pragma once

#include <span>
#include <string_view>

#include "policy/policy.h"

namespace usher::policy {

// Reads a policy whole, or throws std::runtime_error with "file:line:column: cause".
// `rule_ids` are the ids that it may mention. Those of `fixed_ids` it may neither waive nor grade by namespace.
// validators::load_policy() also runs the examples of its house rules.
Policy load(std::string_view text, std::string_view file, std::span<const std::string_view> rule_ids,
            std::span<const std::string_view> fixed_ids = {});

}  // namespace usher::policy
