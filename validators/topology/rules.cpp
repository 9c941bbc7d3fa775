#include "validators/families.h"

namespace usher::validators {

RuleList topology_rules() {
  // clang-format off
  return {
      USHER_RULE(kMultipleModesRule),
      USHER_RULE(kInvalidTopologyValueRule),
      USHER_RULE(kSliceRule),
      USHER_RULE(kGroupRule),
      USHER_RULE(kElasticRule),
      USHER_RULE(kNoQueueRule),
      USHER_RULE(kExclusiveConflictRule),
      USHER_RULE(kUnknownLevelRule),
      USHER_RULE(kLevelOrderRule),
      USHER_RULE(kNoTopologyFlavorRule),
      USHER_RULE(kDoesNotFitRule),
  };
  // clang-format on
}

}  // namespace usher::validators
