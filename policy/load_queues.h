#pragma once

#include "policy/policy.h"
#include "policy/setting.h"

namespace usher::policy {

// Reads the policy's `queues`. Its partition keys must be read already.
void load_queues(const Setting& queues, Policy& policy);

// Fails on a value that Kubernetes would not take as the key of a label.
const std::string& label_key_of(const Setting& setting);

}  // namespace usher::policy
