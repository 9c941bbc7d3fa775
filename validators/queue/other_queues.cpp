#include "validators/queue/other_queues.h"

#include <algorithm>

#include "base/keys.h"
#include "workload/report.h"

namespace usher::validators {

Remedy in_kueue_queue(const Workload& workload, std::string_view name) {
  return {.text = "write " + entry_line(keys::kKueueQueue, name),
          .edits = {{FieldEdit::Action::kSet, queue_label_path(workload), json_string(name)}}};
}

std::vector<Remedy> other_queues(const Subject& subject) {
  constexpr std::size_t kMostQueues = 64;
  const auto queues = subject.known<LocalQueue>();
  if (!subject.workload.kueue.is_managed || queues.size() > kMostQueues) return {};
  std::vector<Remedy> remedies;
  for (const auto& [name, queue] : queues.all()) {
    const ClusterQueue* behind = subject.known<ClusterQueue>().find(queue->cluster_queue);
    if (name == subject.kueue().name || queue->on_hold || behind == nullptr || behind->on_hold) continue;
    remedies.push_back(in_kueue_queue(subject.workload, name));
  }
  return remedies;
}

}  // namespace usher::validators
