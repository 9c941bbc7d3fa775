#include "validators/device/charges.h"

#include "validators/device/claims.h"
#include "validators/rule_kit.h"

namespace usher::validators {

bool kueue_counts_claims(const KueueSettings* settings) {
  if (settings == nullptr) return false;
  for (const std::string_view gate : {"KueueDRAIntegration", "DynamicResourceAllocation"}) {
    if (const bool* is_on = find(settings->feature_gates, gate)) return *is_on;
  }
  return !settings->device_class_mappings.empty();
}

std::vector<std::string> resources_charged_as(const ClusterView& cluster, const std::string& quota) {
  if (!kueue_counts_claims(cluster.kueue_settings())) return {quota};
  std::vector<std::string> resources;
  bool is_mapped = false;
  for (const auto& [name, mapping] : cluster.kueue_settings()->device_class_mappings) {
    if (mapping.resource != quota) continue;
    is_mapped = true;
    const DeviceClass* device_class = cluster.get<DeviceClass>().find(name);
    if (device_class != nullptr && mapping.counts_devices) resources.push_back(resource_of_class(name, *device_class));
  }
  const bool is_listed = cluster.nodes != nullptr && cluster.nodes->offers.contains(quota);
  if ((!is_mapped || is_listed) && !contains(resources, quota)) resources.push_back(quota);
  std::ranges::sort(resources);
  return resources;
}

void charge_devices(const Subject& subject, const PodSet& pods, PodSetDemand& demand) {
  const KueueSettings* settings = subject.cluster.kueue_settings();
  if (!kueue_counts_claims(settings)) return;
  const auto charge = [&](std::string_view device_class, Quantity count, Resources& charges) {
    const KueueSettings::DeviceMapping* mapping = find(settings->device_class_mappings, device_class);
    if (mapping != nullptr && mapping->counts_devices) merge(charges, mapping->resource, count, Merge::kAdd);
    return mapping != nullptr;
  };
  const auto is_covered = [&](std::string_view resource) {
    return std::ranges::any_of(subject.kueue().cluster_queue->resource_groups,
                               [&](const ResourceGroup& group) { return contains(group.covered, resource); });
  };
  Resources devices;
  std::erase_if(demand.charges, [&](const Resource& one) {
    if (one.name.find('/') == std::string::npos) return false;
    // Any extended resource may be a class's, and be charged under another name.
    if (!subject.known<DeviceClass>()) return !settings->device_class_mappings.empty() && !is_covered(one.name);
    return charge(class_backing(subject, one.name), one.amount, devices);
  });
  demand.may_request_more = demand.may_request_more || demand.charges.size() < demand.kueue_requests.size();
  for (const scheduling::ClaimDemand& claim : subject.get<read_claims>(pods)) {
    if (claim.source != scheduling::ClaimDemand::Source::kTemplate) continue;
    for (const DeviceRequest& request : claim.devices->requests) {
      const DeviceAlternative& asked = request.alternatives.front();
      if (request.alternatives.size() == 1 && !asked.takes_all && !asked.has_admin_access)
        charge(asked.device_class, Quantity::units(asked.count), devices);
    }
  }
  merge(demand.charges, devices, Merge::kAdd);
}

}  // namespace usher::validators
