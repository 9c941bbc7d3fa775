#include "scheduling/claim_fit.h"

#include <algorithm>
#include <bit>

namespace usher::scheduling {
namespace {

// How often the alternative could be served, if nothing else took devices.
std::int64_t times_served(const DeviceIndex& index, const DeviceMatches& matches, Allocator::Stock stock,
                          const DeviceMatches::Alternative& alternative) {
  const auto is_never_used_up = [&](const DeviceIndex::Stock& some) {
    return alternative.takes(some.sort) &&
           (alternative.asked->has_admin_access || index.sorts[some.sort].serves_many_claims);
  };
  if (std::ranges::any_of(stock, is_never_used_up)) return PodsPerNode::kAny;
  const std::int64_t needed = devices_needed(stock, alternative);
  std::int64_t times = devices_matching(stock, alternative) / needed;
  for (const std::size_t position : alternative.constraints) {
    const DeviceMatches::Constraint& constraint = matches.constraints[position];
    std::map<int, std::int64_t> with_value;
    for (const auto& [sort, count] : stock) with_value[constraint.by_sort[sort]] += alternative.takes(sort) ? count : 0;
    if (constraint.asked->must_differ || with_value.contains(DeviceMatches::Constraint::kUnknown)) continue;
    with_value.erase(DeviceMatches::Constraint::kAbsent);
    std::int64_t under_constraint = 0;
    for (const auto& [value, count] : with_value) under_constraint += count / needed;
    times = std::min(times, under_constraint);
  }
  return times;
}

// For a node that takes one pod. The result is never too low.
std::int64_t most_pods_on(const DeviceIndex& index, const DeviceMatches& matches, std::span<const ClaimDemand> claims,
                          Allocator::Stock stock) {
  std::int64_t pods = PodsPerNode::kAny;
  std::int64_t needed_in_all = 0;
  std::map<std::uint32_t, std::int64_t> wanted;
  for (const DeviceMatches::Request& request : matches.requests) {
    if (claims[request.claim].is_shared()) continue;
    std::int64_t times = 0;
    std::int64_t least = PodsPerNode::kAny;
    for (const DeviceMatches::Alternative& alternative : request.alternatives) {
      times += times_served(index, matches, stock, alternative);
      least = std::min(least, devices_needed(stock, alternative));
      for (const auto& [sort, count] : stock) {
        if (alternative.takes(sort)) wanted[sort] = count;
      }
    }
    pods = std::min(pods, times);
    if (times < PodsPerNode::kAny) needed_in_all += least;
  }
  std::int64_t devices = 0;
  for (const auto& [sort, count] : wanted) devices += count;
  return std::max<std::int64_t>(1, needed_in_all == 0 ? pods : std::min(pods, devices / needed_in_all));
}

}  // namespace

const Allocator::Failure* ClaimFit::failure_among(const NodeSet& nodes) const {
  const auto met =
      std::ranges::find_if(failures, [&](const GroupFailure& one) { return nodes.intersects(one.group->nodes); });
  return met == failures.end() ? nullptr : &met->failure;
}

std::shared_ptr<const ClaimFit> fit_claims(const DeviceIndex& index, std::span<const ClaimDemand> claims) {
  DeviceIndex::Key key;
  key.reserve(claims.size());
  for (const ClaimDemand& claim : claims)
    key.push_back(std::bit_cast<std::uintptr_t>(claim.devices.get()) + (claim.is_shared() ? 1 : 0));
  if (std::shared_ptr<const void> known = index.recall(key))
    return std::static_pointer_cast<const ClaimFit>(std::move(known));

  std::optional<DeviceMatches> matches = match_devices(index, claims);
  if (!matches) return nullptr;
  const auto fit = std::make_shared<ClaimFit>(ClaimFit{{}, std::move(*matches), PodsPerNode(index.node_count)});
  for (const ClaimDemand& claim : claims) fit->claims.push_back(claim.devices);
  Allocator allocator(index, fit->matches);
  for (const DeviceIndex::Group& group : index.groups) {
    if (group.may_have_more || allocator.has_given_up()) {
      fit->held.add(group.nodes, PodsPerNode::kAny);
    } else if (const std::optional<Allocator::Failure> failure = allocator.failure(group.stock)) {
      fit->failures.push_back({&group, *failure});
      continue;
    } else if (allocator.fits(group.stock, fit->matches.requests)) {
      fit->held.add(group.nodes, most_pods_on(index, fit->matches, claims, group.stock));
    } else {
      continue;
    }
    fit->fits_somewhere = true;
  }
  index.remember(std::move(key), fit);
  return fit;
}

}  // namespace usher::scheduling
