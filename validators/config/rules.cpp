#include "validators/families.h"

namespace usher::validators {

RuleList config_rules() {
  // clang-format off
  return {
      USHER_RULE(kConfigMissingObjectRule),
      USHER_RULE(kCohortCycleRule),
      USHER_RULE(kNoNamespaceRule),
      USHER_RULE(kConfigNoNodeRule),
      USHER_RULE(kUntoleratedTaintRule),
      USHER_RULE(kQuotaAboveNodesRule),
  };
  // clang-format on
}

}  // namespace usher::validators
