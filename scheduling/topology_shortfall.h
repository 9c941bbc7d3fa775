#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "scheduling/assignment.h"
#include "scheduling/fitting.h"

namespace usher::scheduling {

// By how much the domains of one flavor are too small for a pod set.
struct Shortfall {
  enum class Kind {
    kNoNode,           // no node takes even one pod
    kFlavor,           // all the flavor's nodes hold `held` of `needed` pods
    kDomain,           // the largest domain of `level` does
    kSlice,            // the largest domain of `level` holds `most_in_slice` of a slice of `needed`
    kLeaderOnOneNode,  // no node holds the leader and its workers
    kWithLikePods,     // with the other sets' pods that are no smaller, `needed` places are wanted
    kWithUnlikePods,   // with the other sets' pods, `wanted` of one resource is, and the nodes have `offered`
  };

  Kind kind = Kind::kNoNode;
  const PodSetDemand* pods = nullptr;
  const KueueFlavor* flavor = nullptr;
  std::int64_t needed = 0;
  std::int64_t held = -1;
  std::string_view level;
  Resource wanted;
  Quantity offered;
  // Another choice of flavors might fit, but Kueue never tries it.
  bool by_order_of_flavors = false;

  // What would fit, where that is known: so many pods, slices of so many, or these pods at a wider level.
  std::int64_t most_pods = 0;
  std::int64_t most_in_slice = 0;
  std::string_view wider_level;
  bool fits_if_spread = false;
};

// The pod sets that Kueue's topology-aware scheduling could never place, each in the flavor that comes nearest. The
// search is bounded, and finds nothing once it gives up.
std::vector<Shortfall> topology_shortfalls(const Fitting& fitting);

}  // namespace usher::scheduling
