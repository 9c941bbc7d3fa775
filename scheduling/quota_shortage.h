#pragma once

#include <limits>
#include <vector>

#include "scheduling/fitting.h"

namespace usher::scheduling {

// The resource of which a quota has the smallest share of what is needed.
struct Scarcity {
  const KueueFlavor* flavor = nullptr;  // null for several flavors together
  Resource needed;
  Quota quota;
  double share = std::numeric_limits<double>::infinity();

  Quantity lacking() const { return needed.amount - quota.most; }
};

struct QuotaShortage {
  enum class Kind {
    kOneSlot,   // no flavor holds this slot
    kPodGroup,  // nor the group that its one pod belongs to
    kInSum,     // the slots need more than their flavors have together
    kNoChoice,  // the sum would do, but no choice of one flavor for each slot
  };

  Kind kind = Kind::kOneSlot;
  std::vector<const FlavorSlot*> slots;  // the one that takes most of the scarce resource comes first
  Scarcity scarcity;
  // For kOneSlot: the same for all the slots that are admitted with it.
  Scarcity joint;
};

// What the queue could never give the workload, with all that it may borrow.
std::vector<QuotaShortage> quota_shortages(const Fitting& fitting);

}  // namespace usher::scheduling
