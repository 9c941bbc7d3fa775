#pragma once

#include <string_view>

#include "policy/policy.h"

namespace usher::validators {

// Reads a policy whole and runs the examples of its house rules, or throws std::runtime_error with
// "file:line:column: cause".
Policy load_policy(std::string_view text, std::string_view file);

}  // namespace usher::validators
