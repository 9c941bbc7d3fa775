#include "validators/families.h"

namespace usher::validators {

RuleList gang_rules() {
  // clang-format off
  return {
      USHER_RULE(kAbovePodCountRule),
      USHER_RULE(kGangExceedsQuotaRule),
      USHER_RULE(kTaskGroupRule),
  };
  // clang-format on
}

}  // namespace usher::validators
