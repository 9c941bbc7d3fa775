#include "validators/families.h"

namespace usher::validators {

RuleList device_rules() {
  // clang-format off
  return {
      USHER_RULE(kInvalidSelectorRule),
      USHER_RULE(kInvalidShareRule),
      USHER_RULE(kMissingClaimRule),
      USHER_RULE(kNotAdmittedRule),
      USHER_RULE(kUnknownDeviceClassRule),
      USHER_RULE(kNoDeviceRule),
      USHER_RULE(kSharedClaimRule),
      USHER_RULE(kGpuNameRule),
  };
  // clang-format on
}

}  // namespace usher::validators
