#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

std::string suggest_local_queue(const Subject& subject, std::string_view name) {
  std::vector<std::string_view> names;
  if (const auto* local = model::find(*subject.cluster.local_queues, subject.workload.namespace_name)) {
    for (const auto& [local_name, queue] : *local) {
      if (queue.cluster_queue == name)
        return "that is a ClusterQueue; write the LocalQueue that leads to it:\n" +
               entry_line(keys::kKueueQueue, local_name);
      names.push_back(local_name);
    }
  }
  if (const auto near = model::nearest_names(name, names, 1); !near.empty()) {
    return "if it is a new queue, apply it first; otherwise write\n" + entry_line(keys::kKueueQueue, near[0]);
  }
  std::ranges::sort(names);
  std::string hint = names.empty() ? "this namespace has no LocalQueue: apply one first"
                                   : fmt::format("apply the queue first, or write one of: {}", list_of(names));
  std::vector<std::string_view> elsewhere;
  for (const auto& [namespace_name, queues] : *subject.cluster.local_queues) {
    if (queues.contains(name)) elsewhere.push_back(namespace_name);
  }
  std::ranges::sort(elsewhere);
  if (!elsewhere.empty())
    hint += fmt::format("; a queue of this name exists in the namespace {}", list_of(elsewhere, 3));
  return hint;
}

void check_unknown_queue(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kUnknown, report);
  for (const auto& [missing, named_by] : subject.kueue().missing) {
    if (missing.kind != model::ObjectName::Kind::kLocalQueue) continue;
    report_absence(subject, missing, queue_label_path(subject.workload),
                   fmt::format("there is no LocalQueue {} in the namespace {}", quote(missing.name),
                               quote(missing.namespace_name)),
                   suggest_local_queue(subject, missing.name), report);
  }
}

}  // namespace

extern constinit const Rule kUnknownQueueRule{
    .id = "queue/unknown",
    .needs = Needs::kPolicyOrCluster,
    .depends_on_queue = true,
    .summary = "No such queue exists.",
    .explanation =
        "Kueue accepts a workload for a LocalQueue that does not exist, and leaves it suspended. Before the "
        "webhook refuses, it asks the API server whether the queue was made a moment ago. For objects from "
        "Helm, Argo CD, Flux or Velero, which may create the job first, a missing LocalQueue is a warning.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: research.vison
+    usher.internal/queue: research.vision
)"},
    .check = check_unknown_queue,
};

}  // namespace usher::validators
