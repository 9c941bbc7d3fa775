#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_resource_not_covered(const Subject& subject, Report& report) {
  const model::KueueSettings* settings = subject.cluster.kueue_settings();
  if (subject.flavor_options().uncovered.empty() || (settings != nullptr && settings->ignores_undeclared)) return;
  const KueueChain& chain = subject.kueue();
  std::vector<std::string_view> covered;
  for (const model::ResourceGroup& group : chain.cluster_queue->resource_groups) {
    covered.insert(covered.end(), group.covered.begin(), group.covered.end());
  }
  for (const auto& [pods, resource] : subject.flavor_options().uncovered) {
    const std::vector<const Value*> fields = fields_naming(*pods, resource);
    const std::string caveat =
        settings != nullptr
            ? ""
            : "; if Kueue is set to ignore it, list it under kueue.excludeResourcePrefixes in usher's policy";
    Finding& finding = report.add(error_if(settings != nullptr || !subject.cluster.live),
                                  fields.empty() ? *pods->pod_template : *fields.front(),
                                  fmt::format("{} requests {}, for which queue {} has no quota; it covers {}{}",
                                              name_pods(subject.workload, *pods), quote(resource), quote(chain.name),
                                              covered.empty() ? "nothing" : list_of(covered), caveat),
                                  {});
    finding.offender = finding.cause = fmt::format("{} {}", resource, chain.name);
    if (settings != nullptr) finding.rests_on.push_back(subject.name_of<model::KueueSettings>());
    for (const std::string_view near : model::nearest_names(resource, covered, 1)) {
      model::RemedyBuilder renaming = report.remedy("write " + model::printable(near));
      for (const Value* field : fields) renaming.rename(*field, near);
    }
    model::RemedyBuilder removal = report.remedy("remove the request for " + model::printable(resource)).smaller_pods();
    for (const Value* field : fields) removal.remove(*field);
    report
        .remedy(fmt::format("ask an administrator: ClusterQueue {} needs quota for {}",
                            model::printable(chain.local_queue->cluster_queue), model::printable(resource)))
        .needs_administrator();
  }
}

}  // namespace

extern constinit const Rule kResourceNotCoveredRule{
    .id = "queue/resource-not-covered",
    .needs = Needs::kCluster,
    .depends_on_queue = true,
    .rests_on_kueue = true,
    .summary = "The queue has no quota for a requested resource.",
    .explanation =
        "Kueue wants quota for every resource above zero, `ephemeral-storage` too, unless its configuration "
        "excludes or replaces it. In a live cluster whose Kueue configuration usher cannot read, this is a "
        "warning.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: cpu}
 spec:
   parallelism: 2
   template:
     spec:
       containers:
-        - resources: {requests: {cpu: 4, ephemeral-storage: 10Gi}}
+        - resources: {requests: {cpu: 4}}
)"},
    .check = check_resource_not_covered,
};

}  // namespace usher::validators
