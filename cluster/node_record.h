#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/quantity.h"
#include "base/selectors.h"
#include "view/collection.h"
#include "view/gpu_cards.h"

namespace usher::cluster {

using Label = std::pair<std::string, std::string>;

// All that is kept of a node. Nodes share their equal parts, so equal parts have equal addresses.
struct NodeRecord {
  static constexpr Collection kCollection{
      .name = "nodes",
      .versions = "v1",
      .kind = "Node",
      .resource = "nodes",
      .fields =
          "metadata(labels annotations(hami.io/node-nvidia-register cluster.x-k8s.io/cluster-name)) "
          "spec(unschedulable taints(key value effect)) "
          "status(allocatable conditions=Ready(type status))",
      .purpose = "whether pods fit",
      .implied_by_files = true};
  static NodeRecord read(const Value& object);

  std::string name;
  std::vector<std::shared_ptr<const Label>> labels;
  std::shared_ptr<const std::vector<Taint>> taints;
  std::shared_ptr<const Resources> allocatable;
  std::shared_ptr<const std::vector<GpuCard>> cards;    // null unless HAMi shares them
  std::shared_ptr<const std::string> cluster_api_name;  // null unless Cluster API made it
  bool usable = true;                                   // Ready and not cordoned
};
using NodePointer = std::shared_ptr<const NodeRecord>;

}  // namespace usher::cluster
