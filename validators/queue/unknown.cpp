#include "diagnostic/rule_ids.h"
#include "validators/queue/other_queues.h"
#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void advise_local_queue(const Subject& subject, std::string_view name, Finding& finding) {
  const auto queues = subject.known<LocalQueue>();
  const auto offer = [&](std::string_view lead, std::string_view local) {
    finding.hint = std::string(lead) + entry_line(keys::kKueueQueue, local);
    finding.remedies.push_back(in_kueue_queue(subject.workload, local));
  };
  for (const auto& [local_name, queue] : queues.all()) {
    if (queue->cluster_queue == name)
      return offer("that is a ClusterQueue; write the LocalQueue that leads to it:\n", local_name);
  }
  const std::vector<std::string_view> names = queues.names();
  if (const auto near = nearest_names(name, names, 1); !near.empty()) {
    return offer("if it is a new queue, apply it first; otherwise write\n", near[0]);
  }
  finding.hint = names.empty() ? "this namespace has no LocalQueue: ask an administrator for one"
                               : fmt::format("apply the queue first, or write one of: {}", list_of(names));
  // A command sees only the namespaces that its user may read. The webhook sees all.
  if (subject.door == Door::kValidate) return;
  std::vector<std::string_view> elsewhere = subject.cluster.namespaces_with(LocalQueue::kCollection);
  std::erase_if(elsewhere, [&](std::string_view other) { return subject.cluster.get<LocalQueue>(other).lacks(name); });
  if (!elsewhere.empty())
    finding.hint += fmt::format("; a queue of this name exists in the namespace {}", list_of(elsewhere, 3));
}

void check_unknown_queue(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kUnknown, report);
  for (const auto& [missing, named_by] : subject.kueue().missing) {
    if (missing.collection != &LocalQueue::kCollection) continue;
    Finding& finding = report.error(queue_label_path(subject.workload),
                                    fmt::format("there is no LocalQueue {} in the namespace {}", quote(missing.name),
                                                quote(missing.namespace_name)));
    blame_absence(finding, missing);
    advise_local_queue(subject, missing.name, finding);
  }
}

}  // namespace

extern constinit const Rule kUnknownQueueRule{
    .id = rule_id::kUnknownQueue,
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .summary = "No such queue exists.",
    .explanation =
        "Kueue accepts a workload for a LocalQueue that does not exist, and leaves it suspended. Before the "
        "webhook refuses, it asks the API server whether the queue was made a moment ago. In a request from "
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
