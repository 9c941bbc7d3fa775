#include "validators/topology/capacity.h"

#include <algorithm>

#include "model/keys.h"
#include "validators/label/node_match.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

// A node written by hand may have no status, and then its size is unknown.
model::Quantity allocatable(const model::NodeIndex::Group& node, std::string_view resource) {
  return node.allocatable.empty() ? model::Quantity::unlimited() : model::amount_of(node.allocatable, resource);
}

template <class Available>
std::int64_t pods_within(const model::Resources& requests, Available available) {
  const model::Quantity slots = available("pods");
  constexpr std::int64_t kMostPods = Capacity::kMostPods;
  std::int64_t pods = slots.is_zero() ? kMostPods : std::min(slots.holds(model::Quantity::units(1)), kMostPods);
  for (const auto& [name, amount] : requests) pods = std::min(pods, available(name).holds(amount));
  return pods;
}

}  // namespace

Capacity::Capacity(const model::NodeIndex& nodes, const model::NodeIndex::Domains& domains, const KueueFlavor& flavor,
                   const Pods& pods, std::int64_t& steps)
    : nodes_(nodes),
      domains_(domains),
      flavor_(flavor),
      pods_(pods),
      steps_(steps),
      node_by_node_(flavor.topology->levels.back() == model::keys::kHostname),
      eligible_(node_by_node_ ? pods.selected : nodes.all()),
      slice_sizes_(domains.levels.size(), 1) {
  for (const auto& [key, value] : flavor.flavor->node_labels) eligible_ &= nodes.with_label(key, value);
  for (const SliceLayer& layer : pods.topology.layers) {
    slice_sizes_.at(1 + depth_of(layer.level, flavor.topology->levels)) = *layer.size;
  }
}

std::int64_t Capacity::largest(std::size_t depth, std::int64_t enough, bool in_slices) {
  std::int64_t most = 0;
  for (const Domain& domain : domains_.levels.at(depth)) {
    most = std::max(most, held_by(domain, depth, std::min(enough, kMostPods), in_slices));
    if (most >= std::min(enough, kMostPods) || steps_ < 0) return enough;
  }
  return most;
}

std::int64_t Capacity::held_by(const Domain& domain, std::size_t depth, std::int64_t enough, bool in_slices) {
  if (--steps_ < 0) return enough;
  if ((domain.groups & eligible_).none()) return 0;
  const bool lowest = depth + 1 == domains_.levels.size();
  const std::int64_t slice = in_slices ? slice_sizes_[depth] : 1;
  std::int64_t held = 0;
  if (lowest && !node_by_node_) {
    held = held_by_pool(domain);
  } else {
    for (const auto& [index, count] : domain.parts) {
      held += count *
              (lowest ? held_by_node(index) : held_by(domains_.levels[depth + 1][index], depth + 1, enough, in_slices));
      if (held - held % slice >= enough) return enough;
    }
  }
  return std::min(held - held % slice, enough);
}

// Without the hostname as a level, Kueue adds up the nodes of each lowest domain, and ignores taints and selectors.
std::int64_t Capacity::held_by_pool(const Domain& domain) const {
  return pods_within(pods_.requests, [&](std::string_view resource) {
    model::Quantity total;
    for (const auto& [group, count] : domain.parts) {
      if (eligible_[group]) total = total + allocatable(nodes_.groups[group], resource) * count;
    }
    return total;
  });
}

std::int64_t Capacity::held_by_node(std::size_t group) {
  if (!eligible_[group]) return 0;
  const std::size_t twin = nodes_.groups[group].twin;
  if (worked_out_[twin]) return per_node_[twin];
  worked_out_.set(twin);
  const model::NodeIndex::Group& node = nodes_.groups[twin];
  const bool tolerated = !pods_.pod_set.complete || std::ranges::all_of(node.taints, [&](const model::Taint& taint) {
    return is_tolerated(taint, pods_.pod_set.tolerations) || is_tolerated(taint, flavor_.flavor->tolerations);
  });
  const auto available = [&](std::string_view resource) { return allocatable(node, resource); };
  if (tolerated) per_node_[twin] = static_cast<std::int32_t>(pods_within(pods_.requests, available));
  return per_node_[twin];
}

}  // namespace usher::validators
