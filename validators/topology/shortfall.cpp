#include "validators/topology/shortfall.h"

#include <ranges>

#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"
#include "validators/topology/capacity.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

Shortfall explain_shortfall(Capacity& capacity, const TopologyRequest& request, const KueueFlavor& flavor,
                            std::size_t depth, std::int64_t needed, std::int64_t held) {
  const Levels levels = flavor.topology->levels;
  for (const SliceLayer& layer : std::views::reverse(request.layers)) {
    const std::int64_t most = capacity.largest(1 + depth_of(layer.level, levels), *layer.size, false);
    if (most >= *layer.size || most == 0) continue;
    return {.held = held,
            .message = fmt::format("no {} holds a slice of {} of these pods (the largest holds {})",
                                   printable(layer.level), *layer.size, most),
            .most_in_slice = most};
  }
  if (capacity.largest(0, 1, false) == 0) {
    return {held, fmt::format("no node of flavor {} can take even one of these pods", quote(flavor.name))};
  }
  if (depth == 0) {
    return {held, fmt::format("the nodes of flavor {} hold only {} of these {} pods", quote(flavor.name), held, needed),
            held};
  }
  Shortfall shortfall{
      held,
      fmt::format("no {} holds {} of these pods (the largest holds {})", printable(levels[depth - 1]), needed, held),
      held};
  do {
    --depth;
  } while (depth > 0 && capacity.largest(depth, needed) < needed);
  if (depth > 0) {
    shortfall.message += fmt::format("; one {} does", printable(levels[depth - 1]));
    shortfall.wider_level = levels[depth - 1];
  }
  shortfall.fits_if_spread = depth > 0 || capacity.largest(0, needed) >= needed;
  return shortfall;
}

// Whether each pod of `other` is sure to take a place that one of `pods` could have had.
bool crowds_out(const Subject& subject, const PodSet& other, const PodSet& pods) {
  const auto is_matched = [&](const Resource& resource) {
    return amount_of(subject.requests(other), resource.name) >= resource.amount;
  };
  return &other != &pods && !other.unknown.tolerations && other.tolerations == pods.tolerations &&
         std::ranges::all_of(subject.requests(pods), is_matched) &&
         subject.selected_nodes(other).is_within(subject.selected_nodes(pods));
}

// The pods that compete with `pods` for the same domain, and for the flavor as a whole.
struct Rivals {
  std::int64_t in_domain = 0;
  std::int64_t in_flavor = 0;
};

// Without an assignment, only a slot that has no other flavor is sure to be in this one.
Rivals rivals_of(const Subject& subject, const FlavorSlot& own, const PodSet& pods, const KueueFlavor& flavor,
                 const Assignment* assignment) {
  constexpr std::size_t kMostSlotsCompared = 32;
  Rivals rivals;
  if (subject.workload.kueue.pods_admitted_alone) return rivals;
  const std::vector<FlavorSlot>& slots = subject.flavor_options().slots;
  for (const FlavorSlot& slot : std::span(slots).first(std::min(slots.size(), kMostSlotsCompared))) {
    const auto is_elsewhere = [&](const FlavorOption& option) {
      return option.objection == Objection::kNone && option.flavor != &flavor;
    };
    const bool bound_here = assignment != nullptr
                                ? (*assignment)[static_cast<std::size_t>(&slot - slots.data())] == &flavor
                                : slot.group == own.group && slot.obstacle() == FlavorSlot::Obstacle::kNone &&
                                      std::ranges::none_of(slot.options, is_elsewhere);
    if ((&slot != &own && !bound_here) || slot.members.size() > 2) continue;
    for (const PodSet* other : slot.members) {
      if (!crowds_out(subject, *other, pods)) continue;
      rivals.in_flavor += std::min(*other->least_admitted, Room::kMostPods);
      if (&slot == &own) rivals.in_domain = std::min(*other->least_admitted, Room::kMostPods);
    }
  }
  return rivals;
}

bool one_node_holds_group(const Subject& subject, const FlavorSlot& slot, const KueueFlavor& flavor) {
  const NodeIndex& index = *subject.cluster.nodes;
  NodeSet nodes = index.labelled(flavor.flavor->node_labels);
  Resources total;
  for (const PodSet* pods : slot.members)
    merge(total, times(subject.requests(*pods), *pods->least_admitted), Merge::kAdd);
  for (const auto& [resource, amount] : total) index.keep_offering(nodes, resource, amount);
  return !nodes.empty();
}

// The end of a message, if no node of the flavor takes even one pod.
std::string why_no_node(const Subject& subject, const PodSet& pods, const KueueFlavor& flavor) {
  const NodeIndex& index = *subject.cluster.nodes;
  NodeSet nodes = index.labelled(flavor.flavor->node_labels);
  if (nodes.empty()) return ": it has no nodes today";
  for (const auto& [resource, amount] : subject.requests(pods)) {
    const Quantity largest = index.largest(nodes, resource);
    if (amount <= largest) continue;
    return fmt::format(": each requests {} {}, and {}", amount.text(), printable(resource),
                       largest.is_zero() ? "no node has any" : "the largest node has " + largest.text());
  }
  // Without the hostname as a level, Kueue ignores selectors and taints.
  if (flavor.topology->levels.back() != keys::kHostname) return {};
  nodes.keep(subject.selected_nodes(pods));
  if (nodes.empty()) return ": their nodeSelector or affinity rules out each one";
  const Taint* taint = Tolerations(subject, pods, Tolerations::SeenBy::kKueue, flavor.flavor).keep_tolerated(nodes);
  return nodes.empty() && taint != nullptr ? ": they do not tolerate the taint " + describe(*taint) : "";
}

}  // namespace

std::optional<Shortfall> shortfall_in(const Subject& subject, const FlavorSlot& slot, const PodSet& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps, const Assignment* assignment) {
  const NodeIndex& nodes = *subject.cluster.nodes;
  const NodeIndex::Domains* domains = find(nodes.topologies, flavor.flavor->topology);
  if (flavor.topology == nullptr || domains == nullptr || flavor.topology->levels.empty()) return std::nullopt;
  const Levels levels = flavor.topology->levels;
  const TopologyRequest& request = subject.topology_request(pods);
  if (domains->levels.size() != levels.size() + 1 || !has_all_levels(request, levels) ||
      layer_out_of_order(request, levels) != nullptr) {
    return std::nullopt;
  }

  std::int64_t needed = *pods.least_admitted;
  if (!request.layers.empty()) needed -= needed % *request.layers[0].size;
  const std::size_t depth = request.required == nullptr ? 0 : 1 + depth_of(request.required->text(), levels);
  Capacity capacity(subject, pods, flavor, *domains, steps);
  const Rivals rivals = rivals_of(subject, slot, pods, flavor, assignment);
  const std::int64_t together = needed + rivals.in_domain;
  if (const std::int64_t held = capacity.largest(depth, together); held < together) {
    Shortfall shortfall = explain_shortfall(capacity, request, flavor, depth, together, held);
    shortfall.most_pods -= rivals.in_domain;
    if (held == 0) shortfall.message += why_no_node(subject, pods, flavor);
    return shortfall;
  }
  if (slot.members.size() == 2 && depth == levels.size() && levels.back() == keys::kHostname &&
      !one_node_holds_group(subject, slot, flavor)) {
    return Shortfall{0,
                     fmt::format("no node of flavor {} holds the leader and its workers together", quote(flavor.name)),
                     needed - 1};
  }
  const std::int64_t all = needed + rivals.in_flavor;
  const std::int64_t held = all > together ? capacity.largest(0, all, false) : all;
  if (held >= all) return std::nullopt;
  return Shortfall{
      held,
      fmt::format("with the other pod sets it needs room for {} such pods, and the nodes of flavor {} hold {}", all,
                  quote(flavor.name), held),
      std::max<std::int64_t>(held - rivals.in_flavor, 1)};
}

}  // namespace usher::validators
