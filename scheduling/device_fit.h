#pragma once

#include <memory>
#include <optional>

#include "scheduling/demand.h"
#include "scheduling/pods_per_node.h"
#include "scheduling/supply.h"

namespace usher::scheduling {

struct ClaimFit;

// How many of a set's pods each node holds, going by their claims and GPU shares alone.
struct DeviceFit {
  std::shared_ptr<const ClaimFit> claims;
  std::optional<PodsPerNode> shares;

  // Narrows the nodes that the scheduler tries to those on which it could put a pod.
  void keep_usable(NodeSet& nodes) const;
  void keep_holding(NodeSet& nodes, std::int64_t pods) const;
  std::int64_t held_by(NodeNumber node) const;
};

// Nothing if the pods need no such device, or usher cannot tell. The nodes must be known. Fitting keeps the answer.
std::optional<DeviceFit> find_device_fit(const Supply& supply, const PodSetDemand& pods);

}  // namespace usher::scheduling
