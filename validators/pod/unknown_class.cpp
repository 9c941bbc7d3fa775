#include "validators/pod/containers.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"
#include "view/training_runtime.h"

namespace usher::validators {
namespace {

void check_unknown_class(const Subject& subject, Report& report) {
  constexpr std::string_view kEffect = "so no pod can be created";
  for_each_pod_to_admit(subject, [&](const PodSet& pods) {
    // Every cluster has the two system classes, though a file may leave them out.
    if (const Value& priority = pods.setting("priorityClassName");
        priority.text() != "system-cluster-critical" && priority.text() != "system-node-critical") {
      report_if_missing<PriorityClass>(subject, priority, Severity::kError, kEffect, report);
    }
    report_if_missing<RuntimeClass>(subject, pods.setting("runtimeClassName"), Severity::kError, kEffect, report);
  });
  const auto& source = subject.workload.template_source;
  if (!source || !subject.runs_here()) return;
  source->name.collection == &TrainingRuntime::kCollection
      ? report_if_missing<TrainingRuntime>(subject, *source->field, Severity::kError, kEffect, report)
      : report_if_missing<ClusterTrainingRuntime>(subject, *source->field, Severity::kError, kEffect, report);
}

}  // namespace

extern constinit const Rule kUnknownClassRule{
    .id = "pod/unknown-class",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_general = true,
    .summary = "The PriorityClass, the RuntimeClass or a TrainJob's runtime does not exist.",
    .explanation = "The workload is accepted, and then each of its pods is refused, in an event on its controller.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
-  priorityClassName: hihg
+  priorityClassName: high
)",
                .cluster = R"(
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
)"},
    .check = check_unknown_class,
};

}  // namespace usher::validators
