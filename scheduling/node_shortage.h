#pragma once

#include <optional>

#include "scheduling/fitting.h"

namespace usher::scheduling {

// Why none of some nodes takes even one pod.
struct NodeShortage {
  enum class Kind {
    kNoNodes,
    kNotSelected,
    kNotOffered,  // none has any of `needed`
    kTooSmall,    // `largest` is the most of `needed` on a node that has all of `met`
    kTainted,     // each that is large enough has a taint, such as `taint`
  };

  Kind kind = Kind::kNoNodes;
  Resource needed;
  Quantity largest;
  Resources met;
  const Taint* taint = nullptr;
  Quantity largest_request;  // what that node's DaemonSets leave of `largest`
};

// For a fit without a usable node.
NodeShortage node_shortage(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit);

// The same for the nodes of a flavor with a Topology, as Kueue sees them. Nothing if no one cause rules out all.
std::optional<NodeShortage> node_shortage_in(const Fitting& fitting, const PodSetDemand& pods,
                                             const KueueFlavor& flavor);

}  // namespace usher::scheduling
