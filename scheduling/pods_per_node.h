#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <ranges>

#include "view/node_set.h"

namespace usher::scheduling {

// The most pods that each node holds, as far as one need of theirs goes. A node that was never added holds none.
class PodsPerNode {
 public:
  static constexpr std::int64_t kAny = std::numeric_limits<std::int32_t>::max();

  explicit PodsPerNode(std::size_t cluster_size) : cluster_size_(cluster_size) {}

  // `nodes` is a NodeSet or PackedNodes.
  template <class Nodes>
  void add(const Nodes& nodes, std::int64_t pods) {
    if (pods <= 0) return;
    const auto above = holding_.lower_bound(pods);
    holding_.try_emplace(pods, above == holding_.end() ? NodeSet(cluster_size_) : above->second);
    for (auto level = holding_.begin(); level != holding_.end() && level->first <= pods; ++level)
      level->second.add(nodes);
  }

  void keep_holding(NodeSet& nodes, std::int64_t pods) const {
    const auto level = holding_.lower_bound(pods);
    level == holding_.end() ? nodes.clear() : nodes.keep(level->second);
  }

  std::int64_t held_by(NodeNumber node) const {
    for (const auto& [pods, nodes] : std::views::reverse(holding_)) {
      if (nodes.contains(node)) return pods;
    }
    return 0;
  }

 private:
  std::size_t cluster_size_;
  std::map<std::int64_t, NodeSet> holding_;  // the nodes that hold at least so many
};

}  // namespace usher::scheduling
