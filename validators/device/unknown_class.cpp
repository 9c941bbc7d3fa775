#include "base/placeholder.h"
#include "validators/device/claims.h"
#include "validators/device/example.h"
#include "validators/reference.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void report_class_of_claim(const Subject& subject, const PodSet& pods, const scheduling::ClaimDemand& claim,
                           std::string_view name, Report& report) {
  const std::vector<std::string_view> classes = subject.known<DeviceClass>().names();
  // A shared claim may have its devices already, and then needs its class no more.
  Finding& finding = report.add(
      error_if(!claim.is_shared()), field_of(pods, claim),
      fmt::format("{} asks for the DeviceClass {}, which the cluster does not have", name_claim(claim), quote(name)),
      {});
  finding.rests_on = {object_of_claim(subject, claim)};
  blame_absence(finding, subject.name_of<DeviceClass>(name));
  const std::vector<std::string_view> near = nearest_names(name, classes, 1);
  if (!classes.empty())
    report.remedy(fmt::format("in {}, write deviceClassName: {}", name_claim(claim),
                              near.empty() ? "one of " + list_of(classes) : printable(near[0])));
  report.remedy(fmt::format("ask an administrator to install the driver that has the DeviceClass {}", quote(name)))
      .needs_administrator();
}

void check_unknown_device_class(const Subject& subject, Report& report) {
  for (const Value& request : own_devices(subject)["requests"].items()) {
    for (const Value* fields : alternatives_in(request))
      report_if_missing<DeviceClass>(subject, (*fields)["deviceClassName"], Severity::kError,
                                     "so no pod gets this claim", report);
  }
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (!(*pods.spec)["resourceClaims"].is_set() || pods.count == 0 || !subject.runs_here()) continue;
    for (const scheduling::ClaimDemand& claim : subject.get<read_claims>(pods)) {
      for (const DeviceRequest& request : claim.devices->requests) {
        for (const DeviceAlternative& asked : request.alternatives) {
          const bool is_named = !asked.device_class.empty() && !find_placeholder(asked.device_class);
          if (subject.known<DeviceClass>().lacks(asked.device_class) && is_named)
            report_class_of_claim(subject, pods, claim, asked.device_class, report);
        }
      }
    }
  }
}

}  // namespace

extern constinit const Rule kUnknownDeviceClassRule{
    .id = "device/unknown-class",
    .needs = Needs::kCluster,
    .judges = Judges::kAnyObject,
    .stops_at = Stage::kNode,
    .summary = "A claim asks for a DeviceClass that does not exist.",
    .explanation =
        "The scheduler leaves the pod Pending. Under `firstAvailable`, the class of every alternative has to exist, "
        "even if an earlier one would fit.",
    .example = {.diff = R"(
 apiVersion: resource.k8s.io/v1
 kind: ResourceClaim
 metadata: {name: gpu}
 spec:
   devices:
     requests:
-      - {name: gpu, exactly: {deviceClassName: gpus.example.com}}
+      - {name: gpu, exactly: {deviceClassName: gpu.example.com}}
)",
                .cluster = kDeviceExampleCluster},
    .check = check_unknown_device_class,
};

}  // namespace usher::validators
