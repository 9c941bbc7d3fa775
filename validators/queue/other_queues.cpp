#include "validators/queue/other_queues.h"

#include <algorithm>

#include "model/keys.h"
#include "model/report.h"

namespace usher::validators {

model::Remedy in_kueue_queue(const model::Workload& workload, std::string_view name) {
  return {.text = "write " + model::entry_line(model::keys::kKueueQueue, name),
          .edits = {{model::FieldEdit::Action::kSet, queue_label_path(workload), model::json_string(name)}}};
}

std::vector<model::Remedy> other_queues(const Subject& subject) {
  constexpr std::size_t kMostQueues = 64;
  const auto queues = subject.known<model::LocalQueue>();
  if (!subject.workload.kueue.is_managed || queues.size() > kMostQueues) return {};
  std::vector<model::Remedy> remedies;
  for (const auto& [name, queue] : queues.all()) {
    const model::ClusterQueue* behind = subject.known<model::ClusterQueue>().find(queue->cluster_queue);
    if (name == subject.kueue().name || queue->on_hold || behind == nullptr || behind->on_hold) continue;
    remedies.push_back(in_kueue_queue(subject.workload, name));
  }
  return remedies;
}

}  // namespace usher::validators
