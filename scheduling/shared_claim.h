#pragma once

#include <optional>

#include "scheduling/fitting.h"

namespace usher::scheduling {

// Pods that name one claim for a node's own devices all go to that node, and no node holds them.
struct ClaimCrowding {
  const ClaimDemand* claim = nullptr;
  std::int64_t needed = 0;
  std::int64_t held = 0;
  // Another pod set that has the claim and can use none of the same nodes.
  const PodSetDemand* apart_from = nullptr;
};

std::optional<ClaimCrowding> find_claim_crowding(const Fitting& fitting, const PodSetDemand& pods);

}  // namespace usher::scheduling
