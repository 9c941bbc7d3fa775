#include "scheduling/capacity.h"

#include <algorithm>
#include <span>

#include "base/keys.h"
#include "scheduling/levels.h"

namespace usher::scheduling {
namespace {

// Without the hostname as a level, Kueue ignores taints and selectors.
NodeSet nodes_that_kueue_counts(const Fitting& fitting, const PodSetDemand& pods, const KueueFlavor& flavor,
                                bool node_by_node) {
  const NodeIndex& index = *fitting.supply().nodes;
  NodeSet nodes = node_by_node ? fitting.selected_nodes(pods) : index.all();
  index.keep_labelled(nodes, flavor.flavor->node_labels);
  if (node_by_node) Tolerations(fitting.supply(), pods, SeenBy::kKueue, flavor.flavor).keep_tolerated(nodes);
  return nodes;
}

// Kueue leaves claims out, but pods that it puts beside too few devices never start. If no node has the devices at all,
// that is the cause to tell, and not the size of a domain.
const DeviceFit* devices_to_count(const Fitting& fitting, const PodSetDemand& pods, const NodeSet& allowed) {
  const DeviceFit* devices = fitting.device_fit(pods);
  if (devices == nullptr) return nullptr;
  NodeSet nodes = allowed;
  devices->keep_holding(nodes, 1);
  return nodes.empty() ? nullptr : devices;
}

}  // namespace

Capacity::Capacity(const Fitting& fitting, const PodSetDemand& pods, const KueueFlavor& flavor,
                   const NodeIndex::Domains& domains, std::int64_t& steps)
    : index_(*fitting.supply().nodes),
      domains_(domains),
      requests_(pods.kueue_requests),
      steps_(steps),
      node_by_node_(flavor.topology->levels.back() == keys::kHostname),
      allowed_(nodes_that_kueue_counts(fitting, pods, flavor, node_by_node_)),
      room_(index_, allowed_, requests_, devices_to_count(fitting, pods, allowed_)) {
  for (const auto& [level, size] : pods.topology.slices) {
    const std::size_t depth = 1 + depth_of(level, flavor.topology->levels);
    slice_sizes_.resize(std::max(slice_sizes_.size(), depth + 1), 1);
    slice_sizes_[depth] = size;
  }
}

NodeSet Capacity::nodes() const {
  NodeSet nodes = node_by_node_ ? room_.nodes() : allowed_;
  nodes.keep(domains_.levels[0][0].nodes);
  return nodes;
}

std::int64_t Capacity::fewest_on(const NodeSet& contested, std::size_t depth, std::int64_t count) {
  NodeSet others = nodes();
  others.remove(contested);
  if (others.empty()) return count;
  // Where Kueue adds up a domain's nodes, a pod lies on none in particular.
  if (!node_by_node_) return 0;
  Room elsewhere(index_, std::move(others), requests_);
  std::int64_t fewest = count;
  for (const Domain& domain : domains_.levels[depth]) {
    if (held_by(domain, depth, count, true) >= count)
      fewest = std::min(fewest, count - elsewhere.pods_held(domain.nodes, count));
    if (fewest == 0 || steps_ < 0) return 0;
  }
  return fewest;
}

std::int64_t Capacity::largest(std::size_t depth, std::int64_t enough, bool in_slices) {
  const std::int64_t sought = std::min(enough, Room::kMostPods);
  const std::int64_t most = largest_in(domains_.levels[0][0], 0, depth, sought, in_slices);
  return most >= sought || steps_ < 0 ? enough : most;
}

std::int64_t Capacity::largest_in(const Domain& domain, std::size_t at, std::size_t depth, std::int64_t enough,
                                  bool in_slices) {
  if (at == depth) return held_by(domain, depth, enough, in_slices);
  if (!(node_by_node_ ? room_.nodes() : allowed_).intersects(domain.nodes)) return 0;
  std::int64_t most = 0;
  for (const Domain& part : std::span(domains_.levels[at + 1]).subspan(domain.first_part, domain.part_count)) {
    most = std::max(most, largest_in(part, at + 1, depth, enough, in_slices));
    if (most >= enough) break;
  }
  return most;
}

std::int64_t Capacity::held_by(const Domain& domain, std::size_t depth, std::int64_t enough, bool in_slices) {
  if (--steps_ < 0) return enough;
  if (!(node_by_node_ ? room_.nodes() : allowed_).intersects(domain.nodes)) return 0;
  const std::size_t sliced_depths = in_slices ? slice_sizes_.size() : 0;
  const std::int64_t slice = depth < sliced_depths ? slice_sizes_[depth] : 1;
  const std::int64_t whole_slices = std::min((enough + slice - 1) / slice * slice, Room::kMostPods);
  std::int64_t held = 0;
  if (node_by_node_ && depth + 1 >= sliced_depths) {
    held = room_.pods_held(domain.nodes, whole_slices);
  } else if (depth + 1 == domains_.levels.size()) {
    held = held_in_sum(domain);
  } else {
    for (const Domain& part : std::span(domains_.levels[depth + 1]).subspan(domain.first_part, domain.part_count)) {
      held += held_by(part, depth + 1, whole_slices, in_slices);
      if (held >= whole_slices) break;
    }
  }
  return held >= whole_slices ? enough : std::min(held - (held % slice), enough);
}

// Without the hostname as a level, Kueue adds up the nodes of each lowest domain.
std::int64_t Capacity::held_in_sum(const Domain& domain) const {
  const auto pods_within = [&](std::string_view resource, Quantity each) {
    Quantity total;
    allowed_.visit_in(domain.nodes, [&](NodeNumber node) {
      total = total + index_.allocatable(node, resource);
      return true;
    });
    return total.holds(each);
  };
  std::int64_t pods = std::min(Room::kMostPods, pods_within("pods", Quantity::units(1)));
  for (const auto& [resource, amount] : requests_) pods = std::min(pods, pods_within(resource, amount));
  return pods;
}

}  // namespace usher::scheduling
