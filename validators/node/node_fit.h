#pragma once

#include <vector>

#include "base/selectors.h"
#include "validators/queue/kueue_chain.h"
#include "view/node_set.h"
#include "workload/workload.h"

namespace usher::validators {

class Subject;

// The nodes that kube-scheduler could give one pod of a set, if they were empty.
struct NodeFit {
  // What left no node before size and taints were looked at.
  struct Obstacle {
    const Value* field = nullptr;
    std::string demand;  // completes "no node has"
  };

  std::vector<const KueueFlavor*> flavors;  // that Kueue gives the pods, one for each resource group
  Resources requests;                       // that nodes have to offer
  std::optional<Obstacle> obstacle;
  NodeSet selected;   // by the pod's selectors and its flavors
  NodeSet reachable;  // of those, the ones that its volumes and affinity leave
  NodeSet tolerated;  // of those, the ones whose taints it tolerates
  NodeSet usable;     // of those, the ones that are large enough
};

// Nothing where today's nodes prove nothing, or where another rule is sure to refuse the pods.
std::optional<NodeFit> find_node_fit(const Subject& subject, const PodSet& pods);

// A flavor that Kueue gives the pods when their usual one is busy.
struct Fallback {
  const KueueFlavor* usual = nullptr;
  const KueueFlavor* instead = nullptr;
  NodeFit fit;
};

// The first such flavor that has nodes, and none that the pods could use. `usual` is from find_node_fit().
std::optional<Fallback> find_unfit_fallback(const Subject& subject, const PodSet& pods, const NodeFit& usual);

// `of the pool "a100"`, `of the flavor "gpu"`, "that it may use" or nothing, with a space in front.
std::string name_nodes(const Subject& subject, const PodSet& pods, const NodeFit& fit);

}  // namespace usher::validators
