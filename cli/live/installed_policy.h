#pragma once

#include <optional>

#include "cli/inputs.h"
#include "cluster/reader.h"

namespace usher::cli::live {

struct ChosenPolicy {
  model::Policy policy;
  std::string source;  // a file, "ConfigMap NAMESPACE/NAME", or empty
  // The namespaces that the installed webhook sees, if its configuration could be read.
  std::optional<std::vector<model::Requirement>> namespace_selector;
};

// --policy, or else the policy of the usher that is installed in the cluster, if the user may read it. Says which on
// standard error.
ChosenPolicy choose_policy(const Inputs& inputs, cluster::Reader& reader);

}  // namespace usher::cli::live
