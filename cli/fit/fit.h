#pragma once

#include <functional>
#include <optional>

#include "cli/json.h"
#include "model/decision.h"
#include "model/workload.h"
#include "validators/queue/placement.h"

// `usher fit` finds its answers by putting trial workloads before the rules, so it cannot disagree with `usher check`.
namespace usher::cli::fit {

struct Question {
  validators::Context context;
  std::string namespace_name;
  const model::User* user = nullptr;

  model::Decision decide(const model::Value& object) const;
  model::Workload decode(const model::Value& object) const;
};

struct Queue {
  std::string_view source;  // kueue, policy, yunikorn, volcano or kai
  std::string name;         // as a workload writes it
  const model::Queue* in_tree = nullptr;
};

// The queues that the user may submit to from the namespace, as far as that is known.
std::vector<Queue> usable_queues(const Question& question);
// A Job of one small pod in the queue.
Json trial_job(const Queue& queue, const Question& question);
// The edits that put a workload into the queue. None if its scheduler would not take such a workload.
std::vector<model::FieldEdit> edits_to_join(const Queue& queue, const model::Workload& workload,
                                            const Question& question);

// The first finding by which the workload would not start on an idle cluster, or null.
const model::Finding* obstacle_in(const model::Decision& decision);
// Searches stop here, and a count this high stands for no limit.
inline constexpr std::int64_t kNoLimit = 100'000;
// The largest number up to `most` that passes, given that all below a passing one pass. 0 if none does.
std::int64_t largest_passing(std::int64_t most, const std::function<bool(std::int64_t)>& passes);

// What one flavor of a queue offers. A resource without any bound is left out.
struct Offer {
  std::string flavor;  // empty outside Kueue
  model::Resources largest_pod;
  model::Resources most_devices;
  std::vector<std::pair<std::string, model::Resources>> most_by_level;
};
std::vector<Offer> offers_of(const Queue& queue, const Question& question);

// How one workload would fare in one queue.
struct Outlook {
  Queue queue;
  bool is_current = false;
  std::int64_t pods = 0;
  std::optional<std::int64_t> most_pods;  // nothing if no field sets its size
  std::optional<model::Finding> obstacle;
};
std::vector<Outlook> outlooks_of(const model::Value& object, const Question& question);

}  // namespace usher::cli::fit
