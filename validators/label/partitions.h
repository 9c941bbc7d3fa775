#pragma once

#include <string_view>

#include "policy/policy.h"

namespace usher::validators {

// Whether this node label divides the cluster into pools, so that its values are "labels".
bool is_partition_key(std::string_view key, const Policy& policy);
// The key under which a label is patched in.
std::string_view first_partition_key(const Policy& policy);
// Whether selecting on this key ties a pod to one node or one topology domain.
bool is_pin_key(std::string_view key, const Policy& policy);

}  // namespace usher::validators
