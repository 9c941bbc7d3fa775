#pragma once

#include "model/policy.h"
#include "validators/request.h"

namespace usher::validators {

// Whether a request passes as it is, neither judged nor patched.
bool passes_unjudged(const Request& request, std::string_view namespace_name, const model::Policy& policy);

}  // namespace usher::validators
