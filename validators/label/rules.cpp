#include "validators/families.h"

namespace usher::validators {

RuleList label_rules() {
  // clang-format off
  return {
      USHER_RULE(kExpressionRule),
      USHER_RULE(kMultipleLabelsRule),
      USHER_RULE(kContradictionRule),
      USHER_RULE(kWithPinRule),
      USHER_RULE(kNotAccessibleRule),
      USHER_RULE(kTpuSliceRule),
      USHER_RULE(kNoSuchNodeRule),
  };
  // clang-format on
}

}  // namespace usher::validators
