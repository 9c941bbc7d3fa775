#include "scheduling/domain_fit.h"

#include <algorithm>
#include <ranges>

#include "base/keys.h"
#include "scheduling/capacity.h"
#include "scheduling/levels.h"

namespace usher::scheduling {
namespace {

// Kueue places whole slices only.
std::int64_t pods_placed(const PodSetDemand& pods) {
  const std::int64_t count = *pods.least_admitted;
  return pods.topology.slices.empty() ? count : count - (count % pods.topology.slices[0].size);
}

std::size_t required_depth(const TopologyDemand& topology, Levels levels) {
  return topology.level_is_required ? 1 + depth_of(*topology.level, levels) : 0;
}

bool is_placeable(const TopologyDemand& topology, Levels levels) {
  return topology.is_clear && has_all_levels(topology, levels) && !slice_out_of_order(topology, levels);
}

// Another pod set that is sure to be in the same flavor.
struct Neighbour {
  const PodSetDemand* pods = nullptr;
  bool shares_domain = false;
};

std::vector<Neighbour> neighbours_of(const Fitting& fitting, const FlavorSlot& own, const PodSetDemand& pods,
                                     const KueueFlavor& flavor, const Assignment* assignment) {
  constexpr std::size_t kMostSlotsCompared = 32;
  std::vector<Neighbour> neighbours;
  if (fitting.demand().pods_admitted_alone) return neighbours;
  const std::vector<FlavorSlot>& slots = fitting.flavor_options().slots;
  for (std::size_t i = 0; i < std::min(slots.size(), kMostSlotsCompared); ++i) {
    const FlavorSlot& slot = slots[i];
    const auto is_bound_here = [&] {
      if (assignment != nullptr) return (*assignment)[i] == &flavor;
      const auto is_elsewhere = [&](const FlavorOption& option) {
        return option.objection == Objection::kNone && option.flavor != &flavor;
      };
      return slot.group == own.group && slot.obstacle() == FlavorSlot::Obstacle::kNone &&
             std::ranges::none_of(slot.options, is_elsewhere);
    };
    if (slot.members.size() > 2 || (&slot != &own && !is_bound_here())) continue;
    for (const PodSetDemand* other : slot.members) {
      if (other != &pods) neighbours.push_back({other, &slot == &own});
    }
  }
  return neighbours;
}

class DomainFit {
 public:
  DomainFit(const Fitting& fitting, const PodSetDemand& pods, const KueueFlavor& flavor,
            const NodeIndex::Domains& domains, std::int64_t& steps)
      : fitting_(fitting),
        index_(*fitting.supply().nodes),
        pods_(pods),
        flavor_(flavor),
        levels_(flavor.topology->levels),
        domains_(domains),
        steps_(steps),
        capacity_(fitting, pods, flavor, domains, steps) {}

  std::optional<Shortfall> shortfall(const FlavorSlot& slot, const std::vector<Neighbour>& neighbours) {
    std::int64_t rivals_in_domain = 0;
    std::int64_t rivals_in_flavor = 0;
    for (const auto& [other, shares_domain] : neighbours) {
      const std::int64_t count = takes_places(*other) ? std::min(*other->least_admitted, Room::kMostPods) : 0;
      rivals_in_flavor += count;
      if (shares_domain) rivals_in_domain = count;
    }
    const std::int64_t own = pods_placed(pods_);
    const std::size_t depth = required_depth(pods_.topology, levels_);
    const std::int64_t together = own + rivals_in_domain;
    if (const std::int64_t held = capacity_.largest(depth, together); held < together) {
      Shortfall shortfall = explain(depth, together, held);
      shortfall.most_pods -= rivals_in_domain;
      return shortfall;
    }
    if (slot.members.size() == 2 && depth == levels_.size() && levels_.back() == keys::kHostname &&
        !one_node_holds(slot))
      return Shortfall{.kind = Shortfall::Kind::kLeaderOnOneNode, .held = 0, .most_pods = own - 1};
    const std::int64_t all = own + rivals_in_flavor;
    if (const std::int64_t held = all > together ? capacity_.largest(0, all, false) : all; held < all) {
      return Shortfall{.kind = Shortfall::Kind::kWithLikePods,
                       .needed = all,
                       .held = held,
                       .most_pods = std::max<std::int64_t>(held - rivals_in_flavor, 1)};
    }
    return neighbours.empty() ? std::nullopt : shortfall_with_unlike_pods(neighbours);
  }

 private:
  // Whether each pod of `other` is sure to take a place that one of these pods could have had.
  bool takes_places(const PodSetDemand& other) const {
    const auto is_matched = [&](const Resource& one) {
      return amount_of(other.kueue_requests, one.name) >= one.amount;
    };
    return !other.tolerations.template_is_unknown &&
           std::ranges::equal(other.tolerations.in_template, pods_.tolerations.in_template) &&
           std::ranges::all_of(pods_.kueue_requests, is_matched) &&
           fitting_.selected_nodes(other).is_within(fitting_.selected_nodes(pods_));
  }

  bool one_node_holds(const FlavorSlot& slot) const {
    NodeSet nodes = index_.labelled(flavor_.flavor->node_labels);
    Resources total;
    for (const PodSetDemand* pods : slot.members)
      merge(total, times(pods->kueue_requests, *pods->least_admitted), Merge::kAdd);
    for (const auto& [resource, amount] : total) index_.keep_offering(nodes, resource, amount);
    return !nodes.empty();
  }

  Shortfall explain(std::size_t depth, std::int64_t needed, std::int64_t held) {
    using enum Shortfall::Kind;
    for (const auto& [level, size] : std::views::reverse(pods_.topology.slices)) {
      const std::int64_t most = capacity_.largest(1 + depth_of(level, levels_), size, false);
      if (most > 0 && most < size)
        return {.kind = kSlice, .needed = size, .held = held, .level = level, .most_in_slice = most};
    }
    if (capacity_.largest(0, 1, false) == 0) return {.kind = kNoNode, .needed = needed, .held = held};
    Shortfall shortfall{.kind = depth == 0 ? kFlavor : kDomain, .needed = needed, .held = held, .most_pods = held};
    if (depth == 0) return shortfall;
    shortfall.level = levels_[depth - 1];
    do {
      --depth;
    } while (depth > 0 && capacity_.largest(depth, needed) < needed);
    if (depth > 0) shortfall.wider_level = levels_[depth - 1];
    shortfall.fits_if_spread = depth > 0 || capacity_.largest(0, needed) >= needed;
    return shortfall;
  }

  // Counts no further than `enough`, so it visits about as many nodes as the workload has pods.
  Quantity total_on(const NodeSet& nodes, std::string_view resource, Quantity enough) {
    if (index_.least_in_sum(nodes, resource) >= enough) return enough;
    Quantity total;
    nodes.visit_in(index_.every_node, [&](NodeNumber node) {
      total = --steps_ < 0 ? enough : total + index_.allocatable(node, resource);
      return total < enough;
    });
    return total;
  }

  // Pods of different sizes cannot be counted in places. But the nodes that these pods can use must have enough of
  // each resource for them, and for those of their neighbours' pods that have nowhere else to go.
  std::optional<Shortfall> shortfall_with_unlike_pods(const std::vector<Neighbour>& neighbours) {
    const NodeSet nodes = capacity_.nodes();
    const std::int64_t own = pods_placed(pods_);
    for (const auto& [resource, each] : pods_.kueue_requests) {
      if (each.is_zero()) continue;
      Quantity at_most = each * own;
      for (const Neighbour& other : neighbours)
        at_most = at_most + amount_of(other.pods->kueue_requests, resource) * *other.pods->least_admitted;
      const Quantity offered = total_on(nodes, resource, at_most);
      if (offered >= at_most) continue;
      Quantity taken;
      for (const Neighbour& other : neighbours)
        taken = taken + amount_of(other.pods->kueue_requests, resource) * fewest_on(nodes, *other.pods);
      if (offered >= each * own + taken) continue;
      const std::int64_t held = (offered - taken).holds(each);
      return Shortfall{.kind = Shortfall::Kind::kWithUnlikePods,
                       .needed = own,
                       .held = held,
                       .wanted = {resource, each * own + taken},
                       .offered = offered,
                       .most_pods = held};
    }
    return std::nullopt;
  }

  std::int64_t fewest_on(const NodeSet& nodes, const PodSetDemand& other) {
    if (!is_placeable(other.topology, levels_)) return 0;
    return Capacity(fitting_, other, flavor_, domains_, steps_)
        .fewest_on(nodes, required_depth(other.topology, levels_), pods_placed(other));
  }

  const Fitting& fitting_;
  const NodeIndex& index_;
  const PodSetDemand& pods_;
  const KueueFlavor& flavor_;
  Levels levels_;
  const NodeIndex::Domains& domains_;
  std::int64_t& steps_;
  Capacity capacity_;
};

}  // namespace

std::optional<Shortfall> shortfall_in(const Fitting& fitting, const FlavorSlot& slot, const PodSetDemand& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps, const Assignment* assignment) {
  const NodeIndex::Domains* domains = find(fitting.supply().nodes->topologies, flavor.flavor->topology);
  if (flavor.topology == nullptr || domains == nullptr) return std::nullopt;
  const Levels levels = flavor.topology->levels;
  if (levels.empty() || domains->levels.size() != levels.size() + 1 || !is_placeable(pods.topology, levels))
    return std::nullopt;
  std::optional<Shortfall> shortfall = DomainFit(fitting, pods, flavor, *domains, steps)
                                           .shortfall(slot, neighbours_of(fitting, slot, pods, flavor, assignment));
  if (shortfall) {
    shortfall->pods = &pods;
    shortfall->flavor = &flavor;
  }
  return shortfall;
}

}  // namespace usher::scheduling
