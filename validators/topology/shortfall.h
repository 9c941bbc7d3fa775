#pragma once

#include <optional>
#include <string>

#include "validators/queue/assignment.h"
#include "validators/subject.h"

namespace usher::validators {

// By how much the domains of one flavor are too small for a pod set.
struct Shortfall {
  std::int64_t held = -1;
  std::string message;
  // What would fit, where that is known: so many pods, slices of so many, or these pods at a wider level.
  std::int64_t most_pods = 0;
  std::int64_t most_in_slice = 0;
  std::string_view wider_level;
  bool fits_if_spread = false;
  const KueueFlavor* flavor = nullptr;
};

// Nothing if the pods fit this flavor, or usher cannot tell. `steps` is what the search may still spend.
std::optional<Shortfall> shortfall_in(const Subject& subject, const FlavorSlot& slot, const PodSet& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps,
                                      const Assignment* assignment = nullptr);

}  // namespace usher::validators
