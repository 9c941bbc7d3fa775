#include "validators/families.h"

namespace usher::validators {

RuleList pod_rules() {
  // clang-format off
  return {
      USHER_RULE(kOperatorRule),
      USHER_RULE(kMissingFieldRule),
      USHER_RULE(kInvalidPodRule),
      USHER_RULE(kLeftOutRule),
      USHER_RULE(kImageRule),
      USHER_RULE(kUnlikelyValueRule),
      USHER_RULE(kUnknownSchedulerRule),
      USHER_RULE(kNamespaceTerminatingRule),
      USHER_RULE(kUnknownClassRule),
      USHER_RULE(kClassConflictRule),
      USHER_RULE(kMissingObjectRule),
      USHER_RULE(kLimitRangeRule),
      USHER_RULE(kResourceQuotaRule),
      USHER_RULE(kQuotaNeedsValueRule),
      USHER_RULE(kPodSecurityRule),
      USHER_RULE(kSecurityContextRule),
  };
  // clang-format on
}

}  // namespace usher::validators
