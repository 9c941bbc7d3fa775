#include "validators/families.h"

namespace usher::validators {

RuleList built_in_house_rules() {
  // clang-format off
  return {
      USHER_RULE(kObjectPolicyRule),
      USHER_RULE(kPodPolicyRule),
      USHER_RULE(kPolicyWarningRule),
      USHER_RULE(kDryRunRule),
      USHER_RULE(kNotEvaluatedRule),
  };
  // clang-format on
}

}  // namespace usher::validators
