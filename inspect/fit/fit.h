#pragma once

#include <functional>
#include <optional>

#include "cluster/gap.h"
#include "diagnostic/decision.h"
#include "inspect/json.h"
#include "validators/queue/placement.h"
#include "workload/workload.h"

// `usher fit` finds its answers by putting trial workloads before the rules, so it cannot disagree with `usher check`.
namespace usher::inspect::fit {

struct Question {
  validators::Context context;
  std::string namespace_name;
  const User* user = nullptr;
  std::span<const cluster::Gap> unread;

  Decision decide(const Value& object) const;
  Workload decode(const Value& object) const;
};

struct UsableQueue {
  std::string_view source;  // kueue, policy, yunikorn, volcano or kai
  std::string name;         // as a workload writes it
  const Queue* in_tree = nullptr;
};

// What could not be read of the objects that set limits, as in "cannot read localqueues". Empty if all was read.
std::string limits_not_read(const Question& question);
// The queues that the user may submit to from the namespace, as far as that is known.
std::vector<UsableQueue> usable_queues(const Question& question);
// A Job of one small pod in the queue.
Json trial_job(const UsableQueue& queue, const Question& question);
// The edits that put a workload into the queue. None if its scheduler would not take such a workload.
std::vector<FieldEdit> edits_to_join(const UsableQueue& queue, const Workload& workload, const Question& question);

// Searches stop here, and a count this high stands for no limit.
inline constexpr std::int64_t kNoLimit = 100'000;
// The largest number up to `most` that passes, given that all below a passing one pass. 0 if none does.
std::int64_t largest_passing(std::int64_t most, const std::function<bool(std::int64_t)>& passes);

// What one flavor of a queue offers. A resource without any bound is left out.
struct Offer {
  std::string flavor;  // empty outside Kueue
  Resources largest_pod;
  Resources most_devices;
  std::vector<std::pair<std::string, Resources>> most_by_level;
};
std::vector<Offer> offers_of(const UsableQueue& queue, const Question& question);

// How one workload would fare in one queue.
struct Outlook {
  UsableQueue queue;
  bool is_current = false;
  std::int64_t pods = 0;
  std::optional<std::int64_t> most_pods;  // nothing if no field sets its size
  std::optional<Finding> obstacle;
  // Why usher cannot tell that it starts, though it found no obstacle. Empty if it can.
  std::string doubt;
};
std::vector<Outlook> outlooks_of(const Value& object, const Question& question);

}  // namespace usher::inspect::fit
