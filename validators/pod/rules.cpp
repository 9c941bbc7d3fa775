#include "validators/families.h"

namespace usher::validators {

RuleList pod_rules() {
  // clang-format off
  return {
  };
  // clang-format on
}

}  // namespace usher::validators
