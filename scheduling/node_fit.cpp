#include "scheduling/node_fit.h"

#include <algorithm>
#include <iterator>

#include "scheduling/fitting.h"
#include "scheduling/new_nodes.h"

namespace usher::scheduling {
namespace {

// Finding a pod set's slots is a search, so a workload with very many has its pods judged without flavors.
std::span<const FlavorSlot> slots_of(const Fitting& fitting) {
  constexpr std::size_t kMostSlots = 64;
  const std::vector<FlavorSlot>& slots = fitting.flavor_options().slots;
  return std::span(slots).first(slots.size() > kMostSlots ? 0 : slots.size());
}

// The first flavor with quota, since Kueue does not look at its nodes. Null where Kueue does, and so may go on to
// the next. Nothing if no flavor takes the pods.
std::optional<const KueueFlavor*> first_flavor(const FlavorSlot& slot, const ClusterQueue& queue) {
  std::optional<const KueueFlavor*> first;
  for (const FlavorOption& option : slot.options) {
    if (!slot.could_get(option)) continue;
    if (first && slot.under_topology) return nullptr;
    const bool borrows = std::ranges::any_of(slot.total, [&](const Resource& resource) {
      const Quota* quota = quota_for(resource.name, *option.flavor->quotas);
      return quota != nullptr && resource.amount > quota->nominal;
    });
    if (!slot.under_topology && (!borrows || !queue.avoids_borrowing)) return option.flavor;
    if (!first) first = option.flavor;
  }
  return first;
}

void keep_meeting(const NodeIndex& index, NodeSet& nodes, const NodeConstraint& constraint) {
  NodeSet by_any_term(index.node_count);
  for (const std::vector<Requirement>& term : constraint.terms) {
    NodeSet by_term = nodes;
    for (const Requirement& requirement : term) {
      constraint.source == NodeConstraint::Source::kNodeName ? index.keep_named(by_term, requirement)
                                                             : index.keep_matching(by_term, requirement);
    }
    by_any_term.add(by_term);
  }
  nodes = std::move(by_any_term);
}

NodeFit fit_in(const Fitting& fitting, const PodSetDemand& pods, std::vector<const KueueFlavor*> flavors) {
  const NodeIndex& index = *fitting.supply().nodes;
  NodeFit fit{.flavors = std::move(flavors), .reachable = fitting.selected_nodes(pods)};
  const auto blame_if_none_left = [&](NodeFit::Obstacle obstacle) {
    if (!fit.obstacle && fit.reachable.empty()) fit.obstacle = obstacle;
  };
  blame_if_none_left({});
  for (const KueueFlavor* link : fit.flavors) {
    index.keep_labelled(fit.reachable, link->flavor->node_labels);
    blame_if_none_left({.flavor = link});
  }
  for (const NodeConstraint& constraint : pods.constraints) {
    keep_meeting(index, fit.reachable, constraint);
    blame_if_none_left({.constraint = &constraint});
  }
  fit.tolerated = fit.reachable;
  fit.tolerations(fitting.supply(), pods).keep_tolerated(fit.tolerated);
  fit.usable = fit.tolerated;
  for (const auto& [resource, amount] : pods.requests) index.keep_offering(fit.usable, resource, amount);
  if (const DeviceFit* devices = fitting.device_fit(pods)) {
    fit.without_devices = fit.usable;
    devices->keep_usable(fit.usable);
  }
  fit.gets_new_node = fit.usable.empty() && could_get_new_node(fitting.supply(), pods, fit);
  return fit;
}

}  // namespace

NodeSet nodes_selected_by(const NodeIndex& index, const PodSetDemand& pods) {
  NodeSet nodes = index.all();
  for (const Requirement* requirement : pods.selector) index.keep_matching(nodes, *requirement);
  if (pods.default_label != nullptr) index.keep_matching(nodes, *pods.default_label);
  if (pods.affinity.empty()) return nodes;

  NodeSet by_any_term(index.node_count);
  for (const NodeTerm& term : pods.affinity) {
    NodeSet by_term = nodes;
    for (const Requirement* requirement : term.labels) index.keep_matching(by_term, *requirement);
    for (const Requirement& field : term.fields) index.keep_named(by_term, field);
    by_any_term.add(by_term);
  }
  return by_any_term;
}

std::optional<NodeFit> find_node_fit(const Fitting& fitting, const PodSetDemand& pods) {
  if (fitting.supply().nodes == nullptr || pods.count == 0 || pods.contradicts_itself) return std::nullopt;
  if (pods.gets_nodes_on_demand && unknown_shape_fits(fitting.supply(), pods, {})) return std::nullopt;
  std::vector<const KueueFlavor*> flavors;
  for (const FlavorSlot& slot : slots_of(fitting)) {
    if (std::ranges::find(slot.members, &pods) == slot.members.end()) continue;
    const auto flavor = first_flavor(slot, *fitting.supply().queue);
    if (!flavor) return std::nullopt;
    if (*flavor != nullptr) flavors.push_back(*flavor);
  }
  return fit_in(fitting, pods, std::move(flavors));
}

std::optional<Fallback> find_unfit_fallback(const Fitting& fitting, const PodSetDemand& pods) {
  const std::optional<NodeFit>& usual = fitting.node_fit(pods);
  if (!usual || !usual->has_node()) return std::nullopt;
  for (const FlavorSlot& slot : slots_of(fitting)) {
    // Under topology, Kueue looks at the nodes itself.
    if (slot.under_topology || std::ranges::find(slot.members, &pods) == slot.members.end()) continue;
    const KueueFlavor* first = *std::ranges::find(usual->flavors, slot.group, &KueueFlavor::group);
    for (const FlavorOption& option : slot.options) {
      if (option.flavor == first || !slot.could_get(option)) continue;
      if (fitting.supply().nodes->labelled(option.flavor->flavor->node_labels).empty()) continue;
      // The flavor in question comes first, since messages name that one.
      std::vector<const KueueFlavor*> flavors{option.flavor};
      std::ranges::remove_copy(usual->flavors, std::back_inserter(flavors), first);
      NodeFit fit = fit_in(fitting, pods, std::move(flavors));
      if (!fit.has_node()) return Fallback{first, option.flavor, std::move(fit)};
    }
  }
  return std::nullopt;
}

}  // namespace usher::scheduling
