#include "validators/gang/gang.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_above_pod_count(const Subject& subject, Report& report) {
  for (const Owner& owner : subject.workload.owners) {
    for (const PodSet& pods : subject.workload.pod_sets_of(owner)) {
      if (!pods.count || pods.gang_minimum->integer() <= pods.count) continue;
      report.error(*pods.gang_minimum,
                   fmt::format("{} is {}, and {} has only {}", pods.gang_minimum->key(), pods.gang_minimum->text(),
                               name_pods(subject.workload, pods), count_of(*pods.count, "pod")));
      report.write(*pods.gang_minimum, *pods.count);
    }
    // Volcano's own webhook refuses its Job for this, which another rule reports.
    const std::optional<Gang> gang = owner.volcano_spec != nullptr ? std::nullopt : gang_of(subject, owner);
    if (!gang || gang->minimum <= gang->pods || gang->pods == 0) continue;
    if (gang->is_shared) {
      report.warning(
          *gang->field,
          fmt::format("the PodGroup {} has minMember {}, and the {} has only {}, so they wait unless other pods join",
                      quote(gang->field->text()), gang->minimum, owner.kind->name, count_of(gang->pods, "pod")),
          fmt::format("in the PodGroup, write minMember: {}", gang->pods));
      continue;
    }
    report.error(*gang->field,
                 fmt::format("{} is {}, and the {} has only {}, so its gang is never complete", gang->field->key(),
                             gang->minimum, owner.kind->name, count_of(gang->pods, "pod")));
    advise_smaller_gang(subject, owner, *gang, gang->pods, report);
  }
}

}  // namespace

extern constinit const Rule kAbovePodCountRule{
    .id = "gang/above-pod-count",
    .stops_at = Stage::kQueue,
    .needs_whole_object = true,
    .summary = "A gang's minimum is above the number of its pods.",
    .explanation =
        "A gang scheduler starts no pod until the minimum can start. This covers Kubeflow's `schedulingPolicy`, each "
        "task of a Volcano Job, Volcano's `group-min-member`, and the PodGroup of Volcano or of the coscheduling "
        "plugin that the pods name. Other objects may join a PodGroup, so that last one is a warning.",
    .example = {R"(
 apiVersion: kubeflow.org/v1
 kind: PyTorchJob
 metadata: {name: train}
 spec:
   runPolicy:
-    schedulingPolicy: {minAvailable: 8}
+    schedulingPolicy: {minAvailable: 4}
   pytorchReplicaSpecs:
     Worker:
       replicas: 4
       template: {spec: {containers: [{name: pytorch, image: trainer}]}}
)"},
    .check = check_above_pod_count,
};

}  // namespace usher::validators
