#pragma once

#include "policy/policy.h"
#include "validators/request.h"

namespace usher::validators {

// Whether a request passes as it is, neither judged nor patched.
bool passes_unjudged(const Request& request, std::string_view namespace_name, const Policy& policy);

// Whether it is a controller's update, or a child whose parent was judged in its place. Such a request passes unjudged,
// unless the controller's account is one that users can make: then its access is checked.
bool comes_from_controller(const Request& request, const Policy& policy);

// Whether the policy keeps anyone from a queue or a label.
bool guards_queues(const Policy& policy);

}  // namespace usher::validators
