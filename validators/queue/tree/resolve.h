#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/user.h"
#include "validators/queue/placement.h"
#include "view/cluster_view.h"

// From a name to a queue, by each scheduler's own conventions. The caller fills in Placement::field and pods.
namespace usher::validators::trees {

using Outcome = Placement::Outcome;
using Source = Placement::Source;

struct Question {
  Source source = Source::kPolicy;
  std::string_view name;  // empty if the workload names no queue
  std::string_view key;   // under which a hint tells the reader to write one
  const User* user = nullptr;
  std::string_view namespace_name;
  std::vector<std::string>* steps = nullptr;  // if set, it is told how the answer came about

  template <class... Values>
  void step(fmt::format_string<Values...> format, Values&&... values) const {
    if (steps != nullptr) steps->push_back(fmt::format(format, std::forward<Values>(values)...));
  }

  Placement answer(Outcome outcome, std::string message = {}, QueueHint hint = {}) const {
    return {.source = source,
            .outcome = outcome,
            .asked = std::string(name),
            .message = std::move(message),
            .hint = std::move(hint)};
  }
};

inline bool is_refused(const Placement& placement) {
  return placement.outcome != Outcome::kPlaced && placement.outcome != Outcome::kUndetermined;
}

// In each, a null tree leaves only the name's form to check.
// kMissing if no queue is named and no rule matches.
Placement resolve_in_policy(const QueueTree* tree, const Question& question);
Placement resolve_in_yunikorn(const ClusterView& cluster, const Question& question);
Placement resolve_in_kai(const QueueTree& tree, const Question& question);
// Nothing unless the pods are the KAI scheduler's, and its queues are known.
std::optional<Placement> place_in_kai(const Workload& workload, const PodSet& pods, const ClusterView& cluster);
// Volcano itself refuses its own Job for faults that only keep other pods waiting.
Placement resolve_in_volcano(const QueueTree* tree, const Question& question, bool volcano_job);

}  // namespace usher::validators::trees
