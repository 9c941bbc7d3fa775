#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_unmanaged(const Subject& subject, Report& report) {
  const Workload& workload = subject.workload;
  const KueueSettings* settings = subject.cluster.kueue_settings();
  if (settings == nullptr || workload.kind->custom || workload.kind->queue_site == QueueSite::kNowhere) return;
  const KueueChain& chain = subject.kueue();
  const auto is_external = [&](const std::string& framework) {
    return framework.starts_with(workload.kind->name + '.');
  };
  // An operator that passes its labels on gives them to pods, which Kueue may take.
  if (chain.label != nullptr && workload.kueue.integration_is_off && !workload.kueue.is_managed &&
      workload.kind->passes_on_keys_of != "*" && std::ranges::none_of(settings->external_frameworks, is_external)) {
    report
        .warning(*chain.label,
                 fmt::format("this cluster's Kueue does not manage the kind {}, so it starts outside the queue",
                             workload.kind->name))
        .starts_anyway = true;
    report.remedy("ask an administrator to add the kind to Kueue's integrations.frameworks").needs_administrator();
  }
  const bool has_owner = workload.object->at("metadata.ownerReferences").size() > 0;
  if (settings->manages_jobs_without_queue && workload.kueue.is_managed && !chain.is_named() && !chain.default_exists &&
      !has_owner && subject.known<LocalQueue>()) {
    report
        .warning(queue_label_path(workload),
                 "this cluster's Kueue suspends work that names no queue, and never starts it",
                 fmt::format("name a queue in the label {}; `usher queues` lists them", keys::kKueueQueue))
        .is_about_omission = true;
  }
}

}  // namespace

extern constinit const Rule kUnmanagedRule{
    .id = "queue/unmanaged",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .summary = "Kueue is set to hold work that names no queue, or to ignore this kind's queue.",
    .explanation =
        "With `manageJobsWithoutQueueName`, a workload without the label stays suspended until it gets one. Where a "
        "kind's integration is off, its label does nothing, and it runs without quota.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
+  labels: {kueue.x-k8s.io/queue-name: cpu}
)",
                .cluster = R"(
apiVersion: usher.internal/v1alpha1
kind: Snapshot
unknown: [clusterqueues]
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
manageJobsWithoutQueueName: true
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: cpu, namespace: ml}
spec: {clusterQueue: general}
)"},
    .check = check_unmanaged,
};

}  // namespace usher::validators
