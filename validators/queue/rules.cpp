#include "validators/families.h"

namespace usher::validators {

RuleList queue_rules() {
  // clang-format off
  return {
      USHER_RULE(kMalformedRule),
      USHER_RULE(kConflictRule),
      USHER_RULE(kUnknownQueueRule),
      USHER_RULE(kAmbiguousRule),
      USHER_RULE(kNotALeafRule),
      USHER_RULE(kStoppedRule),
      USHER_RULE(kForbiddenRule),
      USHER_RULE(kMissingQueueRule),
      USHER_RULE(kRedirectedRule),
      USHER_RULE(kInvalidSettingRule),
      USHER_RULE(kUnknownPriorityRule),
      USHER_RULE(kBrokenChainRule),
      USHER_RULE(kResourceNotCoveredRule),
      USHER_RULE(kNoMatchingFlavorRule),
      USHER_RULE(kExceedsQuotaRule),
      USHER_RULE(kExceedsLimitRule),
      USHER_RULE(kUnmanagedRule),
  };
  // clang-format on
}

}  // namespace usher::validators
