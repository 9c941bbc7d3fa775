#pragma once

#include <vector>

#include "base/value.h"
#include "view/collection.h"
#include "view/known.h"
#include "view/node_index.h"
#include "view/node_pools.h"

namespace usher::cluster {

struct ComputeClass {
  static constexpr Collection kCollection{
      .name = "computeclasses",
      .group = "cloud.google.com",
      .versions = "v1",
      .kind = "ComputeClass",
      .resource = "computeclasses",
      .fields =
          "spec(autopilot(enabled) nodePoolAutoCreation whenUnsatisfiable nodePoolConfig(nodeLabels taints) "
          "priorities(machineFamily machineType spot gpu(type count gpuSharing) tpu nodepools nodeLabels taints))",
      .purpose = "the nodes that GKE could make for a class"};
  static ComputeClass read(const Value& object);

  // What GKE makes for it if it may create pools: one for each priority, and one for ScaleUpAnyway.
  std::vector<NodeTemplate> nodes;
  bool creates_pools = false;
  // It also uses pools that were made by hand.
  bool names_pools = false;
};

// Adds what compute classes, Autopilot and node auto-provisioning could make. Returns the classes that a pool made by
// hand could have, or nothing if any may. Without `knows_groups`, nothing says whether such a pool can grow.
std::optional<std::vector<std::string>> add_gke_templates(const Known<ComputeClass>& classes, const NodeIndex& nodes,
                                                          bool knows_groups, std::vector<NodeTemplate>& templates);

}  // namespace usher::cluster
