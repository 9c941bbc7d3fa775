#include "validators/device/claims.h"
#include "validators/device/example.h"
#include "validators/pod/containers.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// A container may take only some of a claim's devices, by the name of their request.
void check_named_requests(const Subject& subject, const PodSet& pods, const Value& entry, Report& report) {
  for_each_container(*pods.spec, [&](const Value& container) {
    for (const Value& used : container["resources"]["claims"].items()) {
      const Value& wanted = used["request"];
      if (wanted.string().empty() || used["name"].text() != entry["name"].text()) continue;
      for (const scheduling::ClaimDemand& claim : subject.get<read_claims>(pods)) {
        if (field_of(pods, claim).parent() != &entry) continue;
        std::vector<std::string_view> names;
        for (const DeviceRequest& request : claim.devices->requests) names.emplace_back(request.name);
        if (contains(names, wanted.text())) break;
        report
            .warning(wanted,
                     fmt::format("{} has no request {}, so {} gets none of its devices; it has {}", name_claim(claim),
                                 quote(wanted.text()), name_container(container), list_of(names)))
            .starts_anyway = true;
        for (const std::string_view near : names.size() == 1 ? names : nearest_names(wanted.text(), names, 1))
          report.write(wanted, near);
        break;
      }
    }
  });
}

void check_missing_claim(const Subject& subject, Report& report) {
  constexpr std::string_view kEffect = "so the pods stay Pending until it exists";
  constexpr std::size_t kMostCompared = 32;
  for (const PodSet& pods : subject.workload.pod_sets) {
    for (const Value& entry : (*pods.spec)["resourceClaims"].items()) {
      if (pods.count == 0 || !subject.runs_here()) break;
      if (!claim_made_for(subject, entry).empty()) continue;
      report_if_missing<ResourceClaimTemplate>(subject, entry["resourceClaimTemplateName"], Severity::kWarning, kEffect,
                                               report);
      report_if_missing<ResourceClaim>(subject, entry["resourceClaimName"], Severity::kWarning, kEffect, report);
      if (entry.index() < kMostCompared) check_named_requests(subject, pods, entry, report);
    }
  }
}

}  // namespace

extern constinit const Rule kMissingClaimRule{
    .id = "device/missing-claim",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .summary = "A ResourceClaim or its template does not exist, or lacks the request that a container names.",
    .explanation =
        "Kubernetes refuses nothing, and the pods stay Pending with no word from the scheduler. The claim may come a "
        "moment later, so this is a warning.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   resourceClaims:
-    - {name: gpu, resourceClaimName: shared-gpus}
+    - {name: gpu, resourceClaimName: shared-gpu}
)",
                .cluster = kDeviceExampleCluster},
    .check = check_missing_claim,
};

}  // namespace usher::validators
