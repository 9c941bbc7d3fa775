#include "scheduling/node_shortage.h"

#include <algorithm>

#include "base/keys.h"
#include "scheduling/daemon_room.h"

namespace usher::scheduling {
namespace {

// Each resource is held against the nodes that have enough of those before it, devices first.
NodeShortage shortage_of_size(const Supply& supply, Resources requests, const NodeFit& fit) {
  const NodeIndex& index = *supply.nodes;
  using enum NodeShortage::Kind;
  std::ranges::stable_partition(requests, [](const Resource& one) { return one.name.find('/') != std::string::npos; });
  std::ranges::stable_partition(
      requests, [&](const Resource& one) { return index.largest(fit.reachable, one.name) < one.amount; });
  NodeSet left = fit.tolerated.empty() ? fit.reachable : fit.tolerated;
  const NodeSet before = left;
  Resources met;
  for (const Resource& request : requests) {
    if (request.amount.is_zero()) continue;
    if (index.largest(fit.reachable, request.name).is_zero()) return {kNotOffered, request};
    if (index.largest(left, request.name).is_zero()) {
      left = fit.reachable;
      for (const auto& [resource, amount] : met) index.keep_offering(left, resource, amount);
    }
    const Quantity largest = index.largest(left, request.name);
    if (largest < request.amount)
      return {kTooSmall, request,
              largest,   left == before ? Resources() : met,
              nullptr,   largest_request(supply, left, request.name)};
    index.keep_offering(left, request.name, request.amount);
    met.push_back(request);
  }
  return {};
}

}  // namespace

NodeShortage node_shortage(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit) {
  if (fit.obstacle) return {NodeShortage::Kind::kNotSelected};
  NodeSet large_enough = fit.reachable;
  for (const auto& [resource, amount] : pods.requests) supply.nodes->keep_offering(large_enough, resource, amount);
  if (large_enough.empty()) return shortage_of_size(supply, pods.requests, fit);
  return {.kind = NodeShortage::Kind::kTainted, .taint = fit.tolerations(supply, pods).keep_tolerated(large_enough)};
}

std::optional<NodeShortage> node_shortage_in(const Fitting& fitting, const PodSetDemand& pods,
                                             const KueueFlavor& flavor) {
  using enum NodeShortage::Kind;
  const NodeIndex& index = *fitting.supply().nodes;
  NodeSet nodes = index.labelled(flavor.flavor->node_labels);
  if (nodes.empty()) return NodeShortage{kNoNodes};
  for (const Resource& request : pods.kueue_requests) {
    const Quantity largest = index.largest(nodes, request.name);
    if (largest < request.amount) return NodeShortage{largest.is_zero() ? kNotOffered : kTooSmall, request, largest};
  }
  // Without the hostname as a level, Kueue ignores selectors and taints.
  if (flavor.topology->levels.back() != keys::kHostname) return std::nullopt;
  nodes.keep(fitting.selected_nodes(pods));
  if (nodes.empty()) return NodeShortage{kNotSelected};
  const Taint* taint = Tolerations(fitting.supply(), pods, SeenBy::kKueue, flavor.flavor).keep_tolerated(nodes);
  if (!nodes.empty()) return std::nullopt;
  return NodeShortage{.kind = kTainted, .taint = taint};
}

}  // namespace usher::scheduling
