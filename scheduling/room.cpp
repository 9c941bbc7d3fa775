#include "scheduling/room.h"

#include "scheduling/device_fit.h"

#include <algorithm>
#include <utility>

namespace usher::scheduling {

Room::Room(const NodeIndex& index, NodeSet allowed, const Resources& requests, const DeviceFit* devices,
           std::int64_t most_per_node)
    : index_(index),
      requests_(requests),
      devices_(devices),
      most_per_node_(most_per_node),
      holding_one_(std::move(allowed)) {
  keep_holding(holding_one_, 1);
}

void Room::keep_holding(NodeSet& nodes, std::int64_t pods) const {
  if (pods > most_per_node_) nodes.clear();
  if (devices_ != nullptr) devices_->keep_holding(nodes, pods);
  if (pods > 1) index_.keep_offering(nodes, "pods", Quantity::units(pods));
  for (const auto& [resource, amount] : requests_) index_.keep_offering(nodes, resource, amount * pods);
}

const NodeSet& Room::holding(std::int64_t pods) {
  if (pods == 1) return holding_one_;
  const auto position = static_cast<std::size_t>(pods - 2);
  if (position == holding_more_.size()) {
    NodeSet nodes = position == 0 ? holding_one_ : holding_more_.back();
    keep_holding(nodes, pods);
    holding_more_.push_back(std::move(nodes));
  }
  return holding_more_[position];
}

std::int64_t Room::held_by_node(NodeNumber node) const {
  std::int64_t pods = std::min(most_per_node_, index_.allocatable(node, "pods").holds(Quantity::units(1)));
  if (devices_ != nullptr) pods = std::min(pods, devices_->held_by(node));
  for (const auto& [resource, amount] : requests_)
    pods = std::min(pods, index_.allocatable(node, resource).holds(amount));
  return pods;
}

// The sum of the nodes that hold one pod, those that hold two, and so on. Only nodes that hold many pods are visited
// one by one, and few of those are enough.
std::int64_t Room::pods_held(const PackedNodes& group, std::int64_t enough) {
  constexpr std::int64_t kMany = 16;
  enough = std::min(enough, kMostPods);
  std::int64_t held = 0;
  for (std::int64_t pods = 1; pods <= kMany; ++pods) {
    const auto nodes = static_cast<std::int64_t>(holding(pods).count_in(group));
    held += nodes;
    if (nodes == 0 || held >= enough) return std::min(held, enough);
  }
  holding(kMany).visit_in(group, [&](NodeNumber node) {
    held += held_by_node(node) - kMany;
    return held < enough;
  });
  return std::min(held, enough);
}

}  // namespace usher::scheduling
