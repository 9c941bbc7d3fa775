#include "scheduling/crowding.h"

#include <algorithm>

#include "base/keys.h"
#include "scheduling/new_nodes.h"
#include "scheduling/room.h"

namespace usher::scheduling {
namespace {

const Spacing* host_port_of(const PodSetDemand& pods) {
  const auto found = std::ranges::find(pods.spacing, Spacing::Kind::kHostPort, &Spacing::kind);
  return found == pods.spacing.end() ? nullptr : &*found;
}

// The pools that could make a node for the pods. One without any bound ends the list, which is then of no use to a
// set that has bounds.
PoolIds pools_for(const Fitting& fitting, const PodSetDemand& pods, const NodeFit& fit) {
  return find_growth(fitting.supply(), pods, fit, nullptr, 1, Room::kMostPods).pools;
}

// Whether the pods of `other` can use no node that those with `fit` cannot. `pools` are the latter's, or null to leave
// the pools out.
bool is_confined(const Fitting& fitting, const PodSetDemand& other, const NodeFit& fit, const PoolIds* pools) {
  const std::optional<NodeFit>& others = fitting.node_fit(other);
  if (!others || !others->has_node() || !others->usable.is_within(fit.usable)) return false;
  return pools == nullptr || std::ranges::all_of(pools_for(fitting, other, *others), [&](PoolId pool) {
           return std::ranges::find(*pools, pool) != pools->end();
         });
}

// The pods of other sets that an anti-affinity term keeps away too.
std::int64_t rivals_under(const Fitting& fitting, const Spacing& term, const NodeFit& fit, const PoolIds* pools) {
  std::int64_t rivals = 0;
  for (const std::size_t position : term.shared_with) {
    const PodSetDemand& other = fitting.demand().pod_sets[position];
    if (is_confined(fitting, other, fit, pools)) rivals += std::min(other.count.value_or(0), Room::kMostPods);
  }
  return rivals;
}

// Counts the pods of one set that its nodes hold, and finds the spacing rule that allows the fewest.
class CrowdingFinder {
 public:
  CrowdingFinder(const Fitting& fitting, const PodSetDemand& pods, const NodeFit& fit, const PoolIds* pools)
      : fitting_(fitting),
        pods_(pods),
        fit_(fit),
        pools_(pools),
        index_(*fitting.supply().nodes),
        enough_(std::min(pods.at_once, Room::kMostPods)),
        room_(index_, fit.usable, pods.requests, fitting.device_fit(pods),
              host_port_of(pods) != nullptr ? 1 : Room::kMostPods) {}

  Crowding find() {
    crowding_ = {.held = room_.pods_held(enough_), .own = enough_};
    if (crowding_.held < enough_) crowding_.spacing = host_port_of(pods_);
    for (const Spacing& spacing : pods_.spacing) {
      if (spacing.kind == Spacing::Kind::kClaimForOnePod) limit(1, spacing);
      const NodeIndex::Key* key = usher::find(index_.keys, spacing.topology_key);
      if (key == nullptr) continue;
      if (spacing.kind == Spacing::Kind::kAntiAffinity) keep_apart(spacing, *key);
      if (spacing.kind == Spacing::Kind::kAffinity) keep_together(spacing, *key);
      if (spacing.kind == Spacing::Kind::kSpread) spread(spacing, *key);
    }
    return crowding_;
  }

 private:
  void limit(std::int64_t most, const Spacing& spacing, std::int64_t rivals = 0, std::int64_t most_in_domain = 0) {
    if (most - rivals < crowding_.held - crowding_.rivals)
      crowding_ = {most, enough_, rivals, &spacing, most_in_domain};
  }

  void keep_apart(const Spacing& term, const NodeIndex::Key& key) {
    // The term does not hold on a node without the key.
    NodeSet unlabelled = fit_.usable;
    unlabelled.remove(key.present);
    const std::int64_t rivals = unlabelled.empty() ? rivals_under(fitting_, term, fit_, pools_) : 0;
    std::int64_t held = Room(index_, unlabelled, pods_.requests, fitting_.device_fit(pods_)).pods_held(enough_);
    for (auto domain = key.values.begin(); domain != key.values.end() && held < enough_ + rivals; ++domain)
      held += fit_.usable.intersects(domain->second) ? 1 : 0;
    limit(held, term, rivals);
  }

  void keep_together(const Spacing& term, const NodeIndex::Key& key) {
    std::int64_t held = 0;
    for (auto domain = key.values.begin(); domain != key.values.end() && held < enough_; ++domain)
      held = std::max(held, room_.pods_held(domain->second, enough_));
    limit(held, term);
  }

  // No domain may get more than maxSkew above the emptiest. One counts even if its nodes are tainted or too small.
  void spread(const Spacing& constraint, const NodeIndex::Key& key) {
    NodeSet counted = constraint.counts == Spacing::Counts::kTolerated ? fit_.tolerated : fit_.reachable;
    if (constraint.counts == Spacing::Counts::kAll) counted = index_.all();
    std::vector<std::int64_t> rooms;
    for (const auto& [value, nodes] : key.values) {
      if (counted.intersects(nodes)) rooms.push_back(room_.pods_held(nodes, enough_));
    }
    const bool too_few = std::ssize(rooms) < std::max<std::int64_t>(constraint.min_domains, 1);
    const std::int64_t most =
        (too_few ? 0 : std::ranges::min(rooms)) + std::clamp<std::int64_t>(constraint.max_skew, 1, enough_);
    std::int64_t held = 0;
    for (const std::int64_t room : rooms) held += std::min(room, most);
    limit(held, constraint, 0, most);
  }

  const Fitting& fitting_;
  const PodSetDemand& pods_;
  const NodeFit& fit_;
  const PoolIds* pools_;
  const NodeIndex& index_;
  std::int64_t enough_;
  Room room_;
  Crowding crowding_;
};

// Whether one pod takes at least the devices that another does.
bool covers_devices(const PodSetDemand& one, const PodSetDemand& other) {
  const auto is_alike = [](const ClaimDemand& left, const ClaimDemand& right) {
    return left.devices == right.devices && left.source == right.source;
  };
  return other.devices.empty() ||
         (other.devices.shares.empty() && std::ranges::equal(one.devices.claims, other.devices.claims, is_alike));
}

// The pods of other sets that run at the same time, are no smaller, and can use no other nodes.
std::int64_t pods_in_the_way(const Fitting& fitting, const PodSetDemand& pods, const NodeFit& fit,
                             const PoolIds* pools) {
  constexpr std::size_t kMostCompared = 32;
  const std::vector<PodSetDemand>& pod_sets = fitting.demand().pod_sets;
  // With several flavors, Kueue may send the second set on to another.
  if (!pods.runs_together || pod_sets.size() > kMostCompared || fitting.supply().flavors.size() > 1) return 0;
  std::int64_t count = 0;
  for (const PodSetDemand& other : pod_sets) {
    if (&other == &pods || !other.runs_together) continue;
    const auto is_matched = [&](const Resource& one) { return amount_of(other.requests, one.name) >= one.amount; };
    if (std::ranges::all_of(pods.requests, is_matched) && covers_devices(other, pods) &&
        is_confined(fitting, other, fit, pools))
      count += other.at_once;
  }
  return count;
}

Crowding on_todays_nodes(const Fitting& fitting, const PodSetDemand& pods, const NodeFit& fit, const PoolIds* pools) {
  Crowding crowding{.held = pods.at_once, .own = pods.at_once};
  if (pods.at_once > 1 || !pods.spacing.empty()) crowding = CrowdingFinder(fitting, pods, fit, pools).find();
  if (crowding.held < crowding.needed()) return crowding;
  crowding.rivals = pods_in_the_way(fitting, pods, fit, pools);
  if (crowding.rivals > 0)
    crowding.held =
        Room(*fitting.supply().nodes, fit.usable, pods.requests, fitting.device_fit(pods)).pods_held(crowding.needed());
  return crowding;
}

// Nobody knows into which domains new nodes come, so only the spacing within one node counts.
Crowding with_new_nodes(const Fitting& fitting, const PodSetDemand& pods, const NodeFit& fit, const PoolIds& pools) {
  Crowding crowding{.own = std::min(pods.at_once, Room::kMostPods)};
  for (const Spacing& spacing : pods.spacing) {
    if (spacing.kind == Spacing::Kind::kClaimForOnePod) return {.held = 1, .own = crowding.own, .spacing = &spacing};
    if (spacing.kind == Spacing::Kind::kHostPort ||
        (spacing.kind == Spacing::Kind::kAntiAffinity && spacing.topology_key == keys::kHostname))
      crowding.spacing = &spacing;
  }
  crowding.rivals = crowding.spacing != nullptr ? rivals_under(fitting, *crowding.spacing, fit, &pools)
                                                : pods_in_the_way(fitting, pods, fit, &pools);
  const Growth growth = find_growth(fitting.supply(), pods, fit, fitting.device_fit(pods),
                                    crowding.spacing != nullptr ? 1 : Room::kMostPods, crowding.needed());
  crowding.held = growth.held;
  crowding.pools = growth.pools.size();
  crowding.pool = growth.largest;
  crowding.limit = growth.limit;
  return crowding;
}

}  // namespace

std::optional<Crowding> find_crowding(const Fitting& fitting, const PodSetDemand& pods) {
  // Kueue may give each pod another flavor.
  if (fitting.demand().pods_admitted_alone && fitting.supply().flavors.size() > 1) return std::nullopt;
  const std::optional<NodeFit>& fit = fitting.node_fit(pods);
  if (!fit || !fit->has_node() || (pods.at_once == 1 && fitting.demand().pod_sets.size() == 1 && fit->gets_new_node))
    return std::nullopt;
  // Pools are asked only if today's nodes are too few.
  Crowding crowding = fit->gets_new_node ? Crowding{.own = 1} : on_todays_nodes(fitting, pods, *fit, nullptr);
  if (crowding.held < crowding.needed() && fitting.supply().has_pools()) {
    const PoolIds pools = pools_for(fitting, pods, *fit);
    crowding =
        pools.empty() ? on_todays_nodes(fitting, pods, *fit, &pools) : with_new_nodes(fitting, pods, *fit, pools);
  }
  return crowding.held < crowding.needed() ? std::optional(crowding) : std::nullopt;
}

}  // namespace usher::scheduling
