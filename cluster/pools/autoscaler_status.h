#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/value.h"
#include "view/collection.h"
#include "view/node_pools.h"

namespace usher::cluster {

inline constexpr std::string_view kAutoscalerNamespace = "kube-system";

struct AutoscalerStatus {
  static constexpr Collection kCollection{.name = "cluster-autoscaler-status",
                                          .versions = "v1",
                                          .kind = "ConfigMap",
                                          .resource = "configmaps",
                                          .scope = Collection::Scope::kOneObject,
                                          .purpose = "the cluster autoscaler's groups, and how far they can grow"};
  static AutoscalerStatus read(const Value& config_map);

  std::optional<std::vector<NodeGroup>> groups;  // nothing if the status cannot be read
};

// The autoscaler rewrites its status every few seconds. This is the part that usher reads, which seldom changes, in
// the same format. Empty if the status cannot be read.
std::string lasting_part_of_status(std::string_view status);

}  // namespace usher::cluster
