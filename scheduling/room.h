#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/quantity.h"
#include "view/node_index.h"

namespace usher::scheduling {

struct DeviceFit;

// How many pods of one size some nodes hold when they are empty. Every question about room counts through this class.
class Room {
 public:
  // Counts stop here, so that their products fit 64 bits.
  static constexpr std::int64_t kMostPods = std::numeric_limits<std::int32_t>::max();

  // `allowed` are the nodes that the pod may use, whatever their size. The others must outlive the Room.
  Room(const NodeIndex& index, NodeSet allowed, const Resources& requests, const DeviceFit* devices = nullptr,
       std::int64_t most_per_node = kMostPods);

  // The nodes that hold at least one pod.
  const NodeSet& nodes() const { return holding_one_; }
  // How many pods the nodes hold, counted no further than `enough`.
  std::int64_t pods_held(std::int64_t enough = kMostPods) { return pods_held(index_.every_node, enough); }
  // The same for those of the nodes that are in `group`, such as one rack.
  std::int64_t pods_held(const PackedNodes& group, std::int64_t enough);

 private:
  const NodeSet& holding(std::int64_t pods);
  void keep_holding(NodeSet& nodes, std::int64_t pods) const;
  std::int64_t held_by_node(NodeNumber node) const;

  const NodeIndex& index_;
  const Resources& requests_;
  const DeviceFit* devices_;
  std::int64_t most_per_node_;
  NodeSet holding_one_;
  std::vector<NodeSet> holding_more_;  // the nodes that hold 2 pods, 3 pods and so on, as far as needed
};

}  // namespace usher::scheduling
