#include "validators/device/charges.h"
#include "validators/device/claims.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_request_for_kueue(const Subject& subject, const Value& field, const std::string& claim,
                             const DeviceRequest& request, Report& report) {
  const KueueSettings& settings = *subject.cluster.kueue_settings();
  const DeviceAlternative& asked = request.alternatives.front();
  const auto refuse = [&](std::string_view cause) {
    report.warning(field, fmt::format("{} {}, so Kueue does not admit the workload", claim, cause));
  };
  if (!asked.name.empty()) {
    const bool* is_allowed = find(settings.feature_gates, "KueueDRAIntegrationPrioritizedList");
    if (is_allowed != nullptr && *is_allowed) return;
    refuse("has alternatives under firstAvailable");
    report.remedy("write one of them under `exactly`");
  } else if (asked.takes_all) {
    refuse("has allocationMode: All, which Kueue cannot count");
    report.remedy("write the number of devices as `count`");
  } else if (!settings.device_class_mappings.contains(asked.device_class) && !asked.has_admin_access) {
    const DeviceClass* device_class = subject.known<DeviceClass>().find(asked.device_class);
    if (device_class == nullptr ? subject.known<DeviceClass>().lacks(asked.device_class)
                                : !device_class->extended_resource.empty())
      return;
    refuse(fmt::format("asks for the class {}, for which Kueue's configuration has no resource",
                       quote(asked.device_class)));
    report
        .remedy(fmt::format("ask an administrator to add {} to Kueue's resources.deviceClassMappings, and quota for it "
                            "to the ClusterQueue",
                            printable(asked.device_class)))
        .needs_administrator();
  }
}

void check_not_admitted(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (!(*pods.spec)["resourceClaims"].is_set() || !subject.kueue().sound ||
        !kueue_counts_claims(subject.cluster.kueue_settings()))
      continue;
    for (const Value& entry : (*pods.spec)["resourceClaims"].items()) {
      if (!entry["resourceClaimName"].is_string()) continue;
      report.warning(entry["resourceClaimName"],
                     "Kueue does not admit pods that name a ResourceClaim, since it cannot count shared devices");
      report.remedy("name a ResourceClaimTemplate under resourceClaimTemplateName");
    }
    for (const scheduling::ClaimDemand& claim : subject.get<read_claims>(pods)) {
      if (claim.source != scheduling::ClaimDemand::Source::kTemplate) continue;
      for (const DeviceRequest& request : claim.devices->requests)
        check_request_for_kueue(subject, field_of(pods, claim), name_claim(claim), request, report);
    }
  }
}

}  // namespace

extern constinit const Rule kNotAdmittedRule{
    .id = "device/not-admitted",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .summary = "Kueue cannot count a pod's claims, and so does not admit the workload.",
    .explanation =
        "Kueue takes claims from templates, for an exact count of a class that its `deviceClassMappings` name. Newer "
        "versions take more, so this is a warning. The rule is silent unless Kueue's configuration has such a mapping, "
        "or turns the feature on.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: research}
 spec:
   resourceClaims:
-    - {name: gpu, resourceClaimName: gpu}
+    - {name: gpu, resourceClaimTemplateName: gpu}
)",
                .cluster = R"(
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
resources:
  deviceClassMappings: [{name: example.com/gpu, deviceClassNames: [gpu.example.com]}]
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: research}, spec: {namespaceSelector: {}}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: research, namespace: ml}, spec: {clusterQueue: research}}
)"},
    .check = check_not_admitted,
};

}  // namespace usher::validators
