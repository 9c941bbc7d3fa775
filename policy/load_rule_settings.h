#pragma once

#include <span>
#include <string_view>

#include "policy/policy.h"
#include "policy/setting.h"

namespace usher::policy {

// Reads `houseRules`, `rules`, `namespaceRules`, `waivable` and `waivers`. The other arguments are those of load().
void load_rule_settings(const Setting& file, std::string_view text, std::span<const std::string_view> rule_ids,
                        std::span<const std::string_view> fixed_ids, Policy& policy);

}  // namespace usher::policy
