#include "validators/pod/claims.h"
#include "validators/pod/containers.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"
#include "view/scheduler_queues.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

constexpr std::string_view kPodsWait = "so the pods wait until it exists";

// `holder` is a volume, a projection, an item of envFrom or a variable's valueFrom.
void check_configuration(const Subject& subject, const Value& holder, Report& report) {
  for (const Value& source : holder.members()) {
    const Value& name = first_given({&source["secretName"], &source["name"]});
    // Kubernetes makes the first, and an operator names its own after the workload.
    const bool comes_by_itself =
        name.text() == "kube-root-ca.crt" ||
        (subject.workload.kind->validation == ValidatedWhen::kWithThePod &&
         name.text().starts_with(subject.workload.name) && name.text() != subject.workload.name &&
         (name.text().ends_with("-config") || name.text().ends_with("-ssh")));
    if (source["optional"].is_true() || comes_by_itself) continue;
    if (source.key().starts_with("configMap"))
      report_if_missing<ConfigMap>(subject, name, Severity::kWarning, kPodsWait, report);
    if (source.key().starts_with("secret"))
      report_if_missing<Secret>(subject, name, Severity::kWarning, kPodsWait, report);
  }
}

// Volcano makes no PodGroup for a pod that names one, and looks for it only in the pod's namespace. An operator may
// make one, though.
void check_pod_group(const Subject& subject, const PodSet& pods, Report& report) {
  if (pods.setting("schedulerName").text() != "volcano" || !subject.workload.kind->is_built_into_kubernetes()) return;
  report_if_missing<VolcanoPodGroup>(subject, pods.metadata.annotations[keys::kVolcanoPodGroup], Severity::kWarning,
                                     kPodsWait, report);
}

void check_missing_object(const Subject& subject, Report& report) {
  if (subject.cluster.tables.empty() || !subject.runs_here()) return;
  const bool knows_configuration = subject.known<ConfigMap>() || subject.known<Secret>();
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (pods.count == 0) continue;
    const Value& account = first_given({&pods.setting("serviceAccountName"), &pods.setting("serviceAccount")});
    if (account.text() != "default") {
      report_if_missing<ServiceAccount>(subject, account, Severity::kWarning,
                                        "so no pod can be created until it exists", report);
    }
    check_pod_group(subject, pods, report);
    check_claims(subject, pods, report);
    if (!knows_configuration) continue;
    for (const Value& volume : (*pods.spec)["volumes"].items()) {
      // A controller replaces the volume that has the name of one of its claim templates.
      if (contains(pods.added_volumes, volume["name"].text())) continue;
      check_configuration(subject, volume, report);
      for (const Value& source : volume.at("projected.sources").items()) check_configuration(subject, source, report);
    }
    for_each_container(*pods.spec, [&](const Value& container) {
      for (const Value& source : container["envFrom"].items()) check_configuration(subject, source, report);
      for (const Value& variable : container["env"].items())
        check_configuration(subject, variable["valueFrom"], report);
    });
  }
}

}  // namespace

extern constinit const Rule kMissingObjectRule{
    .id = "pod/missing-object",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_general = true,
    .summary = "A ServiceAccount, claim, StorageClass, PodGroup, ConfigMap or Secret that the pods need is missing.",
    .explanation =
        "It may come a moment later, so this is a warning. Only the commands check ConfigMaps and Secrets, by their "
        "names and with the user's own rights. A reference with `optional: true` passes. A claim without a class needs "
        "a default StorageClass, or a volume without a class.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
-  serviceAccountName: trainers
+  serviceAccountName: trainer
)",
                .cluster = R"(
apiVersion: v1
kind: ServiceAccount
metadata: {name: trainer, namespace: ml}
)"},
    .check = check_missing_object,
};

}  // namespace usher::validators
