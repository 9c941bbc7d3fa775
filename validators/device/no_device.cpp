#include "validators/config/config.h"
#include "validators/device/claims.h"
#include "validators/device/example.h"
#include "validators/device/invalid_selector.h"
#include "validators/device/shortage.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// A claim or a template by itself is held against all nodes, since it is not known which its pods may use.
void check_claim_alone(const Subject& subject, const Value& devices, Report& report) {
  const DeviceIndex* index = subject.cluster.devices.get();
  if (index == nullptr) return;
  const std::array claims{scheduling::ClaimDemand{DeviceClaim::read(devices)}};
  const std::shared_ptr<const scheduling::ClaimFit> fit = scheduling::fit_claims(*index, claims);
  if (fit == nullptr || fit->fits_somewhere) return;
  const scheduling::DeviceShortage shortage = find_device_shortage(*index, *fit, nullptr);
  // Such a selector has a finding of its own.
  if (shortage.selector != nullptr && !has_right_types(*shortage.selector)) return;
  if (shortage.kind == scheduling::DeviceShortage::Kind::kTooLarge || !may_gain_other_nodes(subject))
    report_device_shortage(shortage, "the " + subject.workload.kind->name, devices, devices, report);
}

void check_no_device(const Subject& subject, Report& report) {
  if (const Value& own = own_devices(subject); own.is_object()) check_claim_alone(subject, own, report);
  if (subject.workload.pod_sets.empty() || !subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<NodeFit>& fit = subject.fitting().node_fit(subject.demand(pods));
    if (!fit || !fit->usable.empty()) continue;
    // A selector that fails on one of today's nodes stops the scheduler, whatever nodes may come.
    const scheduling::DeviceFit* devices = subject.fitting().device_fit(subject.demand(pods));
    const bool fails =
        devices != nullptr && devices->claims && devices->claims->failure_among(fit->without_devices) != nullptr;
    if (fails || fit->lacks_devices()) report_lack_of_devices(subject, pods, *fit, report);
  }
}

}  // namespace

extern constinit const Rule kNoDeviceRule{
    .id = "device/no-device",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .judges = Judges::kAnyObject,
    .stops_at = Stage::kNode,
    .depends_on_queue = true,
    .summary = "No node could meet a pod's claims or its share of a GPU, even if no device were in use.",
    .explanation =
        "The scheduler would only say that it cannot allocate all claims. usher names the cause: a selector that "
        "matches nothing or reads an attribute that a device lacks, more devices than a node has, a constraint that "
        "none meet, or devices only on nodes that the pod cannot use. A share of HAMi's or KAI's has to fit one GPU.",
    .example = {.diff = R"(
 apiVersion: resource.k8s.io/v1
 kind: ResourceClaim
 metadata: {name: gpu}
 spec:
   devices:
     requests:
       - name: gpu
         exactly:
           deviceClassName: gpu.example.com
           selectors:
-            - cel: {expression: 'device.attributes["gpu.example.com"].modle == "H100"'}
+            - cel: {expression: 'device.attributes["gpu.example.com"].model == "H100"'}
)",
                .cluster = kDeviceExampleCluster},
    .check = check_no_device,
};

}  // namespace usher::validators
