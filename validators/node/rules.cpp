#include "validators/families.h"

namespace usher::validators {

RuleList node_rules() {
  // clang-format off
  return {
      USHER_RULE(kNoNodeRule),
      USHER_RULE(kNoRoomRule),
      USHER_RULE(kFallbackFlavorRule),
  };
  // clang-format on
}

}  // namespace usher::validators
