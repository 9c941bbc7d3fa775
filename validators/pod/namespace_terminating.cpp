#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_namespace_terminating(const Subject& subject, Report& report) {
  // The API server refuses such an object before any webhook sees it.
  if (subject.door != Door::kFile) return;
  const std::string_view name = subject.workload.namespace_name;
  const Namespace* record = subject.known<Namespace>().find(name);
  if (record == nullptr || !record->is_terminating) return;
  report.warning(FieldPath().child("metadata").child("namespace"),
                 fmt::format("namespace {} is being deleted, so nothing can be created in it", quote(name)),
                 "use another namespace, or wait until this one is gone and create it again");
}

}  // namespace

extern constinit const Rule kNamespaceTerminatingRule{
    .id = "pod/namespace-terminating",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .summary = "The namespace is being deleted.",
    .explanation = "It takes no new object. This is a warning, since the namespace may be made anew in a moment.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
-  namespace: retired
+  namespace: ml
)",
                .cluster = R"(
apiVersion: v1
kind: Namespace
metadata: {name: retired, deletionTimestamp: "2026-01-05T09:00:00Z"}
)"},
    .check = check_namespace_terminating,
};

}  // namespace usher::validators
