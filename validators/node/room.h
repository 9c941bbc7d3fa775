#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "model/node_index.h"
#include "model/quantity.h"

namespace usher::validators {

// How many pods of one size some nodes hold when they are empty. Every rule about room counts through this class.
class Room {
 public:
  // Counts stop here, so that their products fit 64 bits.
  static constexpr std::int64_t kMostPods = std::numeric_limits<std::int32_t>::max();

  // `allowed` are the nodes that the pod may use, whatever their size. `index` and `requests` must outlive the Room.
  Room(const model::NodeIndex& index, model::NodeSet allowed, const model::Resources& requests,
       std::int64_t most_per_node = kMostPods);

  // The nodes that hold at least one pod.
  const model::NodeSet& nodes() const { return holding_one_; }
  // How many pods the nodes hold, counted no further than `enough`.
  std::int64_t pods_held(std::int64_t enough = kMostPods) { return pods_held(index_.every_node, enough); }
  // The same for those of the nodes that are in `group`, such as one rack.
  std::int64_t pods_held(const model::PackedNodes& group, std::int64_t enough);

 private:
  const model::NodeSet& holding(std::int64_t pods);
  void keep_holding(model::NodeSet& nodes, std::int64_t pods) const;
  std::int64_t held_by_node(model::NodeNumber node) const;

  const model::NodeIndex& index_;
  const model::Resources& requests_;
  std::int64_t most_per_node_;
  model::NodeSet holding_one_;
  std::vector<model::NodeSet> holding_more_;  // the nodes that hold 2 pods, 3 pods and so on, as far as needed
};

}  // namespace usher::validators
