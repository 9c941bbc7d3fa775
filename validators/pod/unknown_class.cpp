#include "validators/pod/containers.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"
#include "view/serving_runtime.h"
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
  const Value& name = *source->field;
  if (source->name.collection == &TrainingRuntime::kCollection) {
    report_if_missing<TrainingRuntime>(subject, name, Severity::kError, kEffect, report);
  } else if (source->name.collection == &ClusterTrainingRuntime::kCollection) {
    report_if_missing<ClusterTrainingRuntime>(subject, name, Severity::kError, kEffect, report);
  } else if (subject.known<ServingRuntime>().lacks(name.text()) ||
             (!subject.known<ServingRuntime>() && !subject.cluster.live)) {
    // KServe goes on once the runtime is there.
    report_if_missing<ClusterServingRuntime>(subject, name, Severity::kWarning, kEffect, report);
  }
}

}  // namespace

extern constinit const Rule kUnknownClassRule{
    .id = "pod/unknown-class",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_general = true,
    .summary =
        "The PriorityClass, the RuntimeClass or the runtime of a TrainJob or an InferenceService does not exist.",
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
