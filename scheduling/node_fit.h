#pragma once

#include <optional>
#include <vector>

#include "scheduling/demand.h"
#include "scheduling/supply.h"
#include "scheduling/tolerations.h"

namespace usher::scheduling {

class Fitting;

// The nodes that kube-scheduler could give one pod of a set, if they were empty.
struct NodeFit {
  // What left no node before size and taints were looked at. With neither member, it is the selector or affinity.
  struct Obstacle {
    const KueueFlavor* flavor = nullptr;
    const NodeConstraint* constraint = nullptr;
  };

  std::vector<const KueueFlavor*> flavors;  // that Kueue gives the pods, one for each resource group
  std::optional<Obstacle> obstacle;
  NodeSet reachable;        // by the pod's selectors, flavors and constraints
  NodeSet tolerated;        // of those, the ones whose taints it tolerates
  NodeSet usable;           // of those, the ones that are large enough, and have the devices
  NodeSet without_devices;  // `usable` before devices were looked at; empty if the pods need none
  // No node that exists is usable, and a pool could make one.
  bool gets_new_node = false;

  bool has_node() const { return gets_new_node || !usable.empty(); }
  bool lacks_devices() const { return !has_node() && !without_devices.empty(); }
  // As the scheduler sees them, once Kueue has added those of the flavor.
  Tolerations tolerations(const Supply& supply, const PodSetDemand& pods) const {
    return {supply, pods, SeenBy::kScheduler, flavors.size() == 1 ? flavors[0]->flavor : nullptr};
  }
};

// Fitting keeps the answers of these two.
NodeSet nodes_selected_by(const NodeIndex& index, const PodSetDemand& pods);
std::optional<NodeFit> find_node_fit(const Fitting& fitting, const PodSetDemand& pods);

// A flavor that Kueue gives the pods when their usual one is busy.
struct Fallback {
  const KueueFlavor* usual = nullptr;
  const KueueFlavor* instead = nullptr;
  NodeFit fit;
};

// The first such flavor that has nodes, and none that the pods could use. Nothing if the usual one has none either.
std::optional<Fallback> find_unfit_fallback(const Fitting& fitting, const PodSetDemand& pods);

}  // namespace usher::scheduling
