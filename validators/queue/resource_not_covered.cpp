#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

const Value& field_requesting(const PodSet& pods, std::string_view resource) {
  for (const std::string_view list : {"containers", "initContainers"}) {
    for (const Value& container : (*pods.spec)[list].items()) {
      for (const std::string_view field : {"resources.requests", "resources.limits"}) {
        if (const Value& amount = container.at(field)[resource]; amount.is_set()) return amount;
      }
    }
  }
  return *pods.pod_template;
}

void check_resource_not_covered(const Subject& subject, Report& report) {
  const auto& settings = subject.cluster.kueue;
  if (subject.flavor_options().uncovered.empty() || (settings && settings->ignores_undeclared)) return;
  const KueueChain& chain = subject.kueue();
  std::vector<std::string_view> covered;
  for (const model::ResourceGroup& group : chain.cluster_queue->resource_groups) {
    covered.insert(covered.end(), group.covered.begin(), group.covered.end());
  }
  for (const auto& [pods, resource] : subject.flavor_options().uncovered) {
    std::string hint = fmt::format("remove the request, or name another queue: this one covers {}",
                                   covered.empty() ? "nothing" : list_of(covered));
    if (const auto near = model::nearest_names(resource, covered, 1); !near.empty())
      hint = "write: " + model::printable(near[0]);
    if (!settings)
      hint +=
          "\nif Kueue is set to ignore this resource, list it under kueue.excludeResourcePrefixes in usher's policy";
    report
        .add(error_if(settings || !subject.cluster.live), field_requesting(*pods, resource),
             fmt::format("{} requests {}, for which queue {} has no quota", name_pods(subject.workload, *pods),
                         quote(resource), quote(chain.name)),
             hint)
        .offender = fmt::format("{} {}", resource, chain.name);
  }
}

}  // namespace

extern constinit const Rule kResourceNotCoveredRule{
    .id = "queue/resource-not-covered",
    .needs = Needs::kCluster,
    .depends_on_queue = true,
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
