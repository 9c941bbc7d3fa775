#pragma once

#include "policy/policy.h"
#include "validators/request.h"

namespace usher::validators {

// Whether a request passes as it is, neither judged nor patched.
bool passes_unjudged(const Request& request, std::string_view namespace_name, const Policy& policy);

}  // namespace usher::validators
