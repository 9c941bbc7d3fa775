#pragma once

#include <span>
#include <string>

#include "base/quantity.h"
#include "view/kueue.h"

namespace usher::scheduling {

// What Kueue takes from a queue's quota for a pod with these requests. It leaves out the resources that its settings
// or `more_excluded` name by a prefix, and then applies its transformations. `settings` is null if they are unknown.
Resources charges_for(const Resources& requests, const KueueSettings* settings,
                      std::span<const std::string> more_excluded);

}  // namespace usher::scheduling
