#pragma once

#include "base/value.h"
#include "view/collection.h"
#include "view/node_pools.h"

namespace usher::cluster {

inline constexpr std::string_view kKarpenterPoolKey = "karpenter.sh/nodepool";

struct KarpenterNodePool {
  static constexpr Collection kCollection{
      .name = "nodepools",
      .group = "karpenter.sh",
      .versions = "v1 v1beta1",
      .kind = "NodePool",
      .resource = "nodepools",
      .fields =
          "metadata(deletionTimestamp) spec(replicas limits template(metadata(labels) spec(nodeClassRef "
          "requirements(key operator values) taints(key value effect)))) status(conditions=Ready(type status))",
      .purpose = "the nodes that Karpenter could make"};
  static KarpenterNodePool read(const Value& object);

  NodeTemplate nodes;
};

}  // namespace usher::cluster
