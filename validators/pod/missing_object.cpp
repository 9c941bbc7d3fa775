#include "validators/pod/containers.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"
#include "view/volumes.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

constexpr std::string_view kPodsWait = "so the pods wait until it exists";

// A class that no StorageClass defines still pairs a claim with a volume that was made by hand.
bool nothing_provides(const Subject& subject, std::string_view storage_class) {
  if (storage_class.empty() || !subject.known<StorageClass>().lacks(storage_class)) return false;
  const auto volumes = subject.known<PersistentVolume>();
  return (volumes || !subject.cluster.live) && std::ranges::none_of(volumes.all(), [&](const auto& volume) {
           return volume.second->storage_class == storage_class;
         });
}

void check_claim(const Subject& subject, const Value& volume, Report& report) {
  if (const Value& name = volume.at("ephemeral.volumeClaimTemplate.spec.storageClassName");
      nothing_provides(subject, name.string())) {
    report_if_missing<StorageClass>(subject, name, Severity::kWarning, kPodsWait, report);
  }
  const Value& name = volume["persistentVolumeClaim"]["claimName"];
  if (!name.is_string() ||
      report_if_missing<PersistentVolumeClaim>(subject, name, Severity::kWarning, kPodsWait, report))
    return;
  const PersistentVolumeClaim* claim = subject.known<PersistentVolumeClaim>().find(name.text());
  if (claim == nullptr || !claim->volume.empty() || !nothing_provides(subject, claim->storage_class)) return;
  report.warning(name,
                 fmt::format("the claim {} cannot bind, since the cluster has no StorageClass {}", quote(name.text()),
                             quote(claim->storage_class)),
                 "create the claim again with one of: " + list_of(subject.known<StorageClass>().names()));
}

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
    for (const Value& volume : (*pods.spec)["volumes"].items()) {
      // A controller replaces the volume that has the name of one of its claim templates.
      if (contains(pods.added_volumes, volume["name"].text())) continue;
      check_claim(subject, volume, report);
      if (!knows_configuration) continue;
      check_configuration(subject, volume, report);
      for (const Value& source : volume.at("projected.sources").items()) check_configuration(subject, source, report);
    }
    if (!knows_configuration) continue;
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
    .summary = "A ServiceAccount, claim, StorageClass, ConfigMap or Secret that the pods need does not exist.",
    .explanation =
        "It may come a moment later, so this is a warning. Only the commands check ConfigMaps and Secrets, by their "
        "names and with the user's own rights. A reference with `optional: true` passes.",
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
