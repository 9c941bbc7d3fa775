#pragma once

#include <optional>

#include "cluster/reader.h"
#include "policy/policy.h"

namespace usher::inspect::live {

struct ChosenPolicy {
  Policy policy;
  std::string source;  // a file, "ConfigMap NAMESPACE/NAME", or empty
  // The namespaces that the installed webhook sees, if its configuration could be read.
  std::optional<std::vector<Requirement>> namespace_selector;
};

// What to do if the installed policy does not load. A verdict without it could pass what the webhook refuses.
enum class IfBroken { kGoOn, kThrow };

// --policy, or else the policy of the usher that is installed in the cluster, if the user may read it. Says which on
// standard error.
ChosenPolicy choose_policy(const std::string& policy_file, cluster::Reader& reader,
                           IfBroken if_broken = IfBroken::kGoOn);

}  // namespace usher::inspect::live
