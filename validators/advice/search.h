#pragma once

#include <optional>
#include <vector>

#include "validators/advice/trial.h"

namespace usher::validators {

// What a remedy has to achieve. None may bring a finding that the object did not have.
enum class Goal {
  kThisFinding,
  kStarting,  // and all else in the way of the queue and the nodes
  kEverything,
};

struct Found {
  std::vector<Remedy> remedies;  // tried, the same job first
  // The first of the finding's own remedies that resolves it, though the workload would still not start.
  std::optional<Remedy> partial;
};

// Tries the finding's remedies and the other queues. Where one leaves a finding, that finding's remedies are tried on
// top of it, up to three changes in all.
Found search_remedies(const Finding& finding, Goal goal, Trials& trials);

}  // namespace usher::validators
