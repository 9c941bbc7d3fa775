#include "validators/device/claims.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void report_uncovered(const Subject& subject, const PodSet& pods, std::span<const std::string_view> resources,
                      Report& report) {
  const KueueSettings* settings = subject.cluster.kueue_settings();
  const KueueChain& chain = subject.kueue();
  std::vector<std::string_view> covered;
  for (const ResourceGroup& group : chain.cluster_queue->resource_groups) {
    covered.insert(covered.end(), group.covered.begin(), group.covered.end());
  }
  const std::string names = list_of(resources);
  const std::vector<const Value*> fields = fields_naming(pods, resources.front());
  const std::string_view caveat = settings != nullptr ? ""
                                                      : " (if Kueue is set to ignore that, an administrator can say so "
                                                        "in usher's policy, under kueue.excludeResourcePrefixes)";
  Finding& finding = report.add(
      error_if(settings != nullptr || !subject.cluster.live), fields.empty() ? *pods.pod_template : *fields.front(),
      fmt::format("{} requests {}, for which queue {} has no quota; it covers {}{}", name_pods(subject.workload, pods),
                  names, quote(chain.name), covered.empty() ? "nothing" : list_of(covered), caveat),
      {});
  finding.offender = fmt::format("{} {}", resources.front(), chain.name);
  finding.cause = names;
  if (settings != nullptr) finding.rests_on.push_back(subject.name_of<KueueSettings>());
  rest_on_claims(subject, finding);
  for (const std::string_view near : nearest_names(resources.front(), covered, 1)) {
    RemedyBuilder renaming =
        report.remedy(fmt::format("write {} in place of {}", printable(near), printable(resources.front())));
    for (const Value* field : fields) renaming.rename(*field, near);
  }
  report
      .remedy(fmt::format("ask an administrator: ClusterQueue {} needs quota for {}",
                          printable(chain.local_queue->cluster_queue), names))
      .needs_administrator();
}

void check_resource_not_covered(const Subject& subject, Report& report) {
  const auto& uncovered = subject.flavor_options().uncovered;
  if (uncovered.empty()) return;
  const KueueSettings* settings = subject.cluster.kueue_settings();
  if (settings != nullptr && settings->ignores_undeclared) return;
  for (const auto& [pods, resources] : uncovered) report_uncovered(subject, subject.pod_set(*pods), resources, report);
}

}  // namespace

extern constinit const Rule kResourceNotCoveredRule{
    .id = "queue/resource-not-covered",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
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
