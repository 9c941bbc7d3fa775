#include "validators/config/config.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

template <class T>
void report_missing(const Subject& subject, const Value& field, Report& report) {
  const Known<T> objects = subject.cluster.get<T>();
  if (field.string().empty() || !objects.lacks(field.text())) return;
  const std::vector<std::string_view> near = nearest_names(field.text(), objects.names());
  Finding& finding =
      report.error(field,
                   fmt::format("the cluster has no {} {}, so no workload starts through this {}", T::kCollection.kind,
                               quote(field.text()), subject.workload.kind->name),
                   fmt::format("{}create the {}", near.empty() ? "" : fmt::format("write {}, or ", list_of(near)),
                               T::kCollection.kind));
  finding.rests_on = {object_name<T>(field.text())};
  finding.only_absence = true;
}

void check_config_missing_object(const Subject& subject, Report& report) {
  const Value& spec = subject.workload.object->at("spec");
  report_missing<ClusterQueue>(subject, spec["clusterQueue"], report);
  report_missing<Topology>(subject, spec["topologyName"], report);
  for (const Value& group : spec["resourceGroups"].items()) {
    for (const Value& flavor : group["flavors"].items())
      report_missing<ResourceFlavor>(subject, flavor["name"], report);
  }
  for (const Value& name : spec["admissionChecks"].items()) report_missing<AdmissionCheck>(subject, name, report);
  for (const Value& check : spec.at("admissionChecksStrategy.admissionChecks").items()) {
    report_missing<AdmissionCheck>(subject, check["name"], report);
  }
}

}  // namespace

extern constinit const Rule kConfigMissingObjectRule{
    .id = "config/missing-object",
    .needs = Needs::kCluster,
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "A Kueue object names a ClusterQueue, flavor, admission check or Topology that does not exist.",
    .explanation =
        "Kueue stores such an object, marks the queue as inactive, and lets its workloads wait. In the webhook, "
        "each rule of this family only warns.",
    .example = {.diff = R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: LocalQueue
 metadata: {name: experiments}
 spec:
-  clusterQueue: shard
+  clusterQueue: shared
)",
                .cluster = R"(
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared}
spec: {namespaceSelector: {}}
)"},
    .check = check_config_missing_object,
};

}  // namespace usher::validators
