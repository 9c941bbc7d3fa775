#pragma once

#include <memory>

#include "scheduling/allocation.h"
#include "scheduling/pods_per_node.h"

namespace usher::scheduling {

// One pod's claims held against every node, as if no device were in use.
struct ClaimFit {
  struct GroupFailure {
    const DeviceIndex::Group* group = nullptr;
    Allocator::Failure failure;
  };

  std::vector<std::shared_ptr<const DeviceClaim>> claims;  // that `matches` points into
  DeviceMatches matches;
  PodsPerNode held;
  bool fits_somewhere = false;
  std::vector<GroupFailure> failures;

  // The failure that the scheduler meets if it tries these nodes, or null.
  const Allocator::Failure* failure_among(const NodeSet& nodes) const;
};

// Null where usher cannot tell. The answer lives no longer than the index.
std::shared_ptr<const ClaimFit> fit_claims(const DeviceIndex& index, std::span<const ClaimDemand> claims);

}  // namespace usher::scheduling
