#include "scheduling/shared_claim.h"

#include "validators/device/claims.h"
#include "validators/device/example.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_shared_claim(const Subject& subject, Report& report) {
  if (subject.cluster.devices == nullptr || !subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<scheduling::ClaimCrowding> crowding =
        find_claim_crowding(subject.fitting(), subject.demand(pods));
    if (!crowding) continue;
    const std::string lead =
        fmt::format("all pods with {} go to the node that has its devices", name_claim(*crowding->claim));
    const std::string cause = crowding->apart_from != nullptr
                                  ? fmt::format("{} and {} can use none of the same nodes",
                                                name_pods(subject.workload, subject.pod_set(*crowding->apart_from)),
                                                name_pods(subject.workload, pods))
                                  : fmt::format("no node holds more than {} of the {} that must run together",
                                                crowding->held, count_of(crowding->needed, "pod"));
    report.warning(field_of(pods, *crowding->claim), fmt::format("{}, and {}", lead, cause)).grows_with_request = true;
    report.remedy("give each pod devices of its own, from a ResourceClaimTemplate under resourceClaimTemplateName");
    if (crowding->apart_from == nullptr) advise_fewer_pods(subject, pods, crowding->held, report);
  }
}

}  // namespace

extern constinit const Rule kSharedClaimRule{
    .id = "device/shared-claim",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .summary = "Pods that cannot share a node name one claim for a node's own devices.",
    .explanation =
        "A ResourceClaim is allocated once, and then holds all its pods to that node. The first pods start, and the "
        "rest stay Pending. A ResourceClaimTemplate makes a claim for each pod.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   completionMode: Indexed
   parallelism: 2
   completions: 2
   template:
     spec:
       resourceClaims: [{name: gpu, resourceClaimName: shared-gpu}]
       containers:
-        - resources: {requests: {cpu: 6}}
+        - resources: {requests: {cpu: 4}}
)",
                .cluster = kDeviceExampleCluster},
    .check = check_shared_claim,
};

}  // namespace usher::validators
