#include "validators/pod/containers.h"
#include "validators/pod/validation/validation.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_left_out(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (!pods.is_whole_template || subject.workload.owner_of(pods).kind->validation != ValidatedWhen::kWithThePod)
      continue;
    report_mounts_without_volume(*pods.spec, {subject, report, &pods}, Severity::kWarning);
    if (subject.workload.kind->operator_may_complete_pods) continue;
    for_each_container(*pods.spec, [&](const Value& container) {
      if (contains(pods.added_containers, container["name"].text())) return;
      if (container["image"].is_set() && !(container["image"].is_string() && container["image"].text().empty())) return;
      report.warning(subject.workload.path_of(container).child("image"),
                     name_container(container) + " has no image, so its pod is refused unless a webhook adds one",
                     "add \"image:\" with the image to run");
    });
  }
}

}  // namespace

extern constinit const Rule kLeftOutRule{
    .id = "pod/left-out",
    .severity = Severity::kWarning,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .yields_to_dry_run = true,
    .summary = "A pod that an operator creates lacks an image, or the volume for a mount.",
    .explanation =
        "Such a pod is validated only after other webhooks have added to it, so one of them may supply the rest. In a "
        "Job's template, which is validated as it is written, the same is an error.",
    .example = {R"(
 apiVersion: kubeflow.org/v1
 kind: PyTorchJob
 metadata: {name: train}
 spec:
   pytorchReplicaSpecs:
     Worker:
       template:
         spec:
           containers:
             - name: pytorch
               image: trainer
               volumeMounts: [{name: cache, mountPath: /cache}]
+          volumes: [{name: cache, emptyDir: {}}]
)"},
    .check = check_left_out,
};

}  // namespace usher::validators
