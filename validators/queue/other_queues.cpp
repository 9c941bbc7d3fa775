#include "validators/queue/other_queues.h"

#include <algorithm>
#include <tuple>

#include "base/keys.h"
#include "workload/report.h"

namespace usher::validators {
namespace {

// How often one of the pod sets needs more of a resource than any flavor of the queue can get. It only orders the
// queues for their trials, which decide.
std::size_t count_shortages(const Subject& subject, const ClusterQueue& queue) {
  Resources most;
  for (const ResourceGroup& group : queue.resource_groups) {
    for (const FlavorQuotas& flavor : group.flavors) {
      for (const Quota& quota : flavor.quotas) merge(most, quota.resource, quota.most, Merge::kLarger);
    }
  }
  std::size_t shortages = 0;
  for (const PodSet& pods : subject.workload.pod_sets) {
    for (const auto& [resource, amount] : subject.requests(pods)) {
      if (amount * pods.least_admitted.value_or(1) > amount_of(most, resource)) ++shortages;
    }
  }
  return shortages;
}

}  // namespace

Remedy in_kueue_queue(const Workload& workload, std::string_view name) {
  return {.text = "write " + entry_line(keys::kKueueQueue, name),
          .edits = {{FieldEdit::Action::kSet, queue_label_path(workload), json_string(name)}}};
}

std::vector<Remedy> other_queues(const Subject& subject) {
  constexpr std::size_t kMostQueues = 64;
  const auto queues = subject.known<LocalQueue>();
  if (!subject.workload.kueue.is_managed || queues.size() > kMostQueues) return {};
  std::vector<std::tuple<std::size_t, std::size_t, std::string_view>> ranked;
  for (const auto& [name, queue] : queues.all()) {
    const ClusterQueue* behind = subject.known<ClusterQueue>().find(queue->cluster_queue);
    if (name == subject.kueue().name || queue->on_hold || behind == nullptr || behind->on_hold) continue;
    constexpr std::size_t kTypo = 3;
    ranked.emplace_back(count_shortages(subject, *behind), edit_distance(name, subject.kueue().name, kTypo), name);
  }
  std::ranges::sort(ranked);
  std::vector<Remedy> remedies;
  remedies.reserve(ranked.size());
  for (const auto& [shortages, distance, name] : ranked) remedies.push_back(in_kueue_queue(subject.workload, name));
  return remedies;
}

}  // namespace usher::validators
