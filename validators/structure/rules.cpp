#include "validators/families.h"

namespace usher::validators {

RuleList structure_rules() {
  // clang-format off
  return {
      USHER_RULE(kSyntaxRule),
      USHER_RULE(kDuplicateKeyRule),
      USHER_RULE(kUnknownKindRule),
      USHER_RULE(kNotAMapRule),
      USHER_RULE(kNotAStringRule),
      USHER_RULE(kInvalidKeyRule),
      USHER_RULE(kInvalidValueRule),
      USHER_RULE(kTooLargeRule),
      USHER_RULE(kMisplacedRule),
      USHER_RULE(kMisspeltRule),
      USHER_RULE(kUnknownFieldRule),
      USHER_RULE(kWrongTypeRule),
      USHER_RULE(kNullValueRule),
      USHER_RULE(kEmbeddedJsonRule),
      USHER_RULE(kNameTooLongRule),
  };
  // clang-format on
}

}  // namespace usher::validators
