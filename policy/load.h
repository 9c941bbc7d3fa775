#pragma once

#include <span>
#include <string_view>

#include "policy/policy.h"

namespace usher::policy {

// Reads a policy whole, or throws std::runtime_error with "file:line:column: cause".
// `rule_ids` are the ids that it may mention.
Policy load(std::string_view text, std::string_view file, std::span<const std::string_view> rule_ids);

}  // namespace usher::policy
