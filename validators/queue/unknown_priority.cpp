#include "validators/reference.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_unknown_priority(const Subject& subject, Report& report) {
  if (!subject.workload.kueue.is_managed || !subject.kueue().is_named()) return;
  const Value& label = queued_metadata(subject.workload).labels["kueue.x-k8s.io/priority-class"];
  const bool is_for_pods = subject.known<PriorityClass>().find(label.text()) != nullptr;
  report_if_missing<WorkloadPriorityClass>(
      subject, label, Severity::kError,
      is_for_pods
          ? "so Kueue never queues the workload: the PriorityClass of that name is for a pod's priorityClassName"
          : "so Kueue never queues the workload",
      report);
}

}  // namespace

extern constinit const Rule kUnknownPriorityRule{
    .id = "queue/unknown-priority",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .summary = "Kueue's priority label names no WorkloadPriorityClass.",
    .explanation = "Kueue makes no Workload for the job, so it stays suspended without a condition that says why.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
     kueue.x-k8s.io/queue-name: cpu
-    kueue.x-k8s.io/priority-class: urgnet
+    kueue.x-k8s.io/priority-class: urgent
)",
                .cluster = R"(
apiVersion: usher.internal/v1alpha1
kind: Snapshot
unknown: [localqueues]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: urgent}
value: 1000
)"},
    .check = check_unknown_priority,
};

}  // namespace usher::validators
