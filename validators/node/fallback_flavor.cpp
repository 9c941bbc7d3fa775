#include "validators/node/misfit.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_fallback_flavor(const Subject& subject, Report& report) {
  if (!subject.judges_nodes() || subject.kueue().flavors.size() < 2) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const auto fallback = find_unfit_fallback(subject.fitting(), subject.demand(pods));
    if (!fallback) continue;
    const std::size_t before = report.findings().size();
    report_misfit(subject, pods, fallback->fit, report);
    if (report.findings().size() == before) continue;
    Finding& finding = report.findings().back();
    finding.message =
        fmt::format("when the flavor {} is busy, Kueue goes on to {}, where the pods would never start: {}",
                    quote(fallback->usual->name), quote(fallback->instead->name), finding.message);
    finding.cause += fallback->instead->name;
    // The pods run as they are, so keeping them on their usual nodes comes before any other change.
    std::vector<Remedy> others = std::exchange(finding.remedies, {});
    advise_flavor_instead(subject, pods, *fallback->usual, *fallback->instead, report);
    if (finding.remedies.empty()) finding.remedies = std::move(others);
  }
}

}  // namespace

extern constinit const Rule kFallbackFlavorRule{
    .id = "node/fallback-flavor",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kBusyCluster,
    .summary =
        "The pods fit the nodes of their usual flavor, but not those of one that Kueue turns to when it is busy.",
    .explanation =
        "Kueue admits work to a flavor without a Topology without a look at its nodes, and does not move it later. "
        "Such a workload runs on a quiet day, and holds its quota for ever on a busy one. A flavor that has no node "
        "at present is left out, since an autoscaler may supply its nodes.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: gpus}
 spec:
+  nodeSelector: {machine: large}
   containers:
     - resources: {limits: {nvidia.com/gpu: 8}}
)",
                "", R"(
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {machine: large}}, status: {allocatable: {pods: 110, nvidia.com/gpu: 8}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b, labels: {machine: small}}, status: {allocatable: {pods: 110, nvidia.com/gpu: 4}}}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: large}, spec: {nodeLabels: {machine: large}}}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: small}, spec: {nodeLabels: {machine: small}}}
  - {apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: gpus}, spec: {clusterQueue: gpus}}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata: {name: gpus}
    spec:
      namespaceSelector: {}
      resourceGroups:
        - coveredResources: [nvidia.com/gpu]
          flavors:
            - {name: large, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
            - {name: small, resources: [{name: nvidia.com/gpu, nominalQuota: 16}]}
)"},
    .check = check_fallback_flavor,
};

}  // namespace usher::validators
