#include "scheduling/shared_claim.h"

#include <algorithm>

#include "scheduling/claim_fit.h"

namespace usher::scheduling {
namespace {

// Whether some request of the claim can only get devices that one node reaches.
bool ties_to_one_node(const DeviceIndex& index, const ClaimFit& fit, std::size_t claim) {
  const auto is_local = [&](const DeviceMatches::Alternative& alternative) {
    for (std::uint32_t sort = 0; sort < index.sorts.size(); ++sort) {
      if (alternative.takes(sort) && !index.sorts[sort].is_on_one_node) return false;
    }
    return true;
  };
  return std::ranges::any_of(fit.matches.requests, [&](const DeviceMatches::Request& request) {
    return request.claim == claim && std::ranges::all_of(request.alternatives, is_local);
  });
}

std::int64_t most_on_one_node(const Fitting& fitting, const PodSetDemand& pods, const NodeSet& usable) {
  const NodeIndex& index = *fitting.supply().nodes;
  const auto keeps_them_apart = [&](const Spacing& spacing) {
    if (spacing.kind != Spacing::Kind::kAntiAffinity) return spacing.kind == Spacing::Kind::kHostPort;
    const NodeIndex::Key* key = find(index.keys, spacing.topology_key);
    return key != nullptr && usable.count_in(key->present) == usable.count();
  };
  if (std::ranges::any_of(pods.spacing, keeps_them_apart)) return 1;
  const auto some_node_holds = [&](std::int64_t count) {
    NodeSet nodes = usable;
    index.keep_offering(nodes, "pods", Quantity::units(count));
    for (const auto& [resource, amount] : pods.requests) index.keep_offering(nodes, resource, amount * count);
    fitting.device_fit(pods)->keep_holding(nodes, count);
    return !nodes.empty();
  };
  std::int64_t held = 1;
  for (std::int64_t most = std::min(pods.at_once, PodsPerNode::kAny); held < most;) {
    const std::int64_t middle = (held + most + 1) / 2;
    some_node_holds(middle) ? held = middle : most = middle - 1;
  }
  return held;
}

const PodSetDemand* set_kept_apart(const Fitting& fitting, const PodSetDemand& pods, const ClaimDemand& claim) {
  constexpr std::size_t kMostCompared = 32;
  if (!pods.runs_together || fitting.demand().pod_sets.size() > kMostCompared) return nullptr;
  const auto is_same = [&](const ClaimDemand& other) { return other.is_shared() && other.name == claim.name; };
  for (const PodSetDemand& other : fitting.demand().pod_sets) {
    if (&other == &pods) break;
    const std::optional<NodeFit>& fit = fitting.node_fit(other);
    if (!other.runs_together || !fit || !fit->has_node() || std::ranges::none_of(other.devices.claims, is_same))
      continue;
    NodeSet common = fit->usable;
    common.keep(fitting.node_fit(pods)->usable);
    if (common.empty()) return &other;
  }
  return nullptr;
}

}  // namespace

std::optional<ClaimCrowding> find_claim_crowding(const Fitting& fitting, const PodSetDemand& pods) {
  const std::vector<ClaimDemand>& claims = pods.devices.claims;
  if (std::ranges::none_of(claims, &ClaimDemand::is_shared)) return std::nullopt;
  const std::optional<NodeFit>& fit = fitting.node_fit(pods);
  const DeviceFit* devices = fit && fit->has_node() ? fitting.device_fit(pods) : nullptr;
  if (devices == nullptr || !devices->claims) return std::nullopt;
  for (std::size_t at = 0; at < claims.size(); ++at) {
    if (!claims[at].is_shared() || !ties_to_one_node(*fitting.supply().devices, *devices->claims, at)) continue;
    const ClaimCrowding crowding{&claims[at], pods.at_once, most_on_one_node(fitting, pods, fit->usable),
                                 set_kept_apart(fitting, pods, claims[at])};
    if (crowding.held < crowding.needed || crowding.apart_from != nullptr) return crowding;
  }
  return std::nullopt;
}

}  // namespace usher::scheduling
