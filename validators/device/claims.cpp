#include "validators/device/claims.h"

#include "scheduling/claim_fit.h"
#include "validators/config/config.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using scheduling::ClaimDemand;

constexpr std::string_view kClassResourcePrefix = "deviceclass.resource.kubernetes.io/";
constexpr std::string_view kClassQuotaSuffix = ".deviceclass.resource.k8s.io/devices";
constexpr std::string_view kClaimCountQuota = "count/resourceclaims.resource.k8s.io";

// One that is among the files being checked counts even where the cluster's others are unknown.
template <class T>
std::shared_ptr<const DeviceClaim> devices_named(const Subject& subject, std::string_view name) {
  const Table& table = subject.cluster.table(T::kCollection);
  const auto* objects = find(table.by_namespace, subject.workload.namespace_name);
  if (objects == nullptr || (subject.door != Door::kFile && !table.is_known_in(subject.workload.namespace_name)))
    return nullptr;
  const auto found = (*objects)->by_name.find(name);
  return found == (*objects)->by_name.end() ? nullptr : static_cast<const Stored<T>&>(*found->second).record.devices;
}

bool is_listed_by_a_node(const Subject& subject, std::string_view resource) {
  return subject.cluster.nodes != nullptr && subject.cluster.nodes->offers.contains(resource);
}

std::shared_ptr<const DeviceClaim> claim_for_amount(std::string_view device_class, Quantity amount) {
  constexpr std::int64_t kLargestCount = 1 << 20;
  return DeviceClaim::for_class(device_class,
                                std::clamp<std::int64_t>(amount.holds(Quantity::units(1)), 1, kLargestCount));
}

}  // namespace

std::string_view claim_made_for(const Subject& subject, const Value& entry) {
  if (subject.door != Door::kStored || !subject.workload.kind->is_pod()) return {};
  for (const Value& status : subject.workload.object->at("status.resourceClaimStatuses").items()) {
    if (status["name"].text() == entry["name"].text()) return status["resourceClaimName"].string();
  }
  return {};
}

bool may_come_from_class(const Subject& subject, const Resource& request) {
  const std::string_view backing = class_backing(subject, request.name);
  if (backing.empty()) return false;
  if (!is_listed_by_a_node(subject, request.name) || subject.cluster.devices == nullptr) return true;
  const std::array claims{ClaimDemand{claim_for_amount(backing, request.amount)}};
  const std::shared_ptr<const scheduling::ClaimFit> fit = fit_claims(*subject.cluster.devices, claims);
  if (fit == nullptr) return true;
  NodeSet with_devices = subject.cluster.nodes->all();
  fit->held.keep_holding(with_devices, 1);
  NodeSet listing_it = with_devices;
  subject.cluster.nodes->keep_offering(listing_it, request.name, Quantity::units(1));
  return listing_it.count() < with_devices.count();
}

std::string_view class_backing(const Subject& subject, std::string_view resource) {
  if (resource.find('/') == std::string_view::npos) return {};
  for (const auto& [name, device_class] : subject.known<DeviceClass>().all()) {
    if (device_class->extended_resource == resource ||
        (resource.starts_with(kClassResourcePrefix) && resource.substr(kClassResourcePrefix.size()) == name))
      return name;
  }
  return {};
}

std::string resource_of_class(std::string_view name, const DeviceClass& device_class) {
  return device_class.extended_resource.empty() ? fmt::format("{}{}", kClassResourcePrefix, name)
                                                : device_class.extended_resource;
}

std::vector<ClaimDemand> read_claims(const Subject& subject, const PodSet& pods) {
  using enum ClaimDemand::Source;
  constexpr std::size_t kMostClaims = 32;
  std::vector<ClaimDemand> claims;
  for (const Value& entry : (*pods.spec)["resourceClaims"].items()) {
    const std::string_view own = entry["resourceClaimTemplateName"].string();
    const std::string_view shared = entry["resourceClaimName"].string();
    ClaimDemand claim = own.empty() ? ClaimDemand{devices_named<ResourceClaim>(subject, shared), kSharedClaim, shared}
                                    : ClaimDemand{devices_named<ResourceClaimTemplate>(subject, own), kTemplate, own};
    if (const std::string_view made = claim_made_for(subject, entry); !made.empty())
      claim.devices = devices_named<ResourceClaim>(subject, made);
    const auto is_same = [&](const ClaimDemand& other) { return other.is_shared() && other.name == shared; };
    if (claim.devices && claims.size() < kMostClaims && std::ranges::none_of(claims, is_same))
      claims.push_back(std::move(claim));
  }
  if (subject.known<DeviceClass>().size() == 0) return claims;
  for (const auto& [resource, amount] : subject.scheduler_requests(pods)) {
    // A node that lists the resource hands it out as before, so the class's devices are not all there is.
    if (amount.is_zero() || is_listed_by_a_node(subject, resource)) continue;
    if (const std::string_view backing = class_backing(subject, resource); !backing.empty())
      claims.push_back({claim_for_amount(backing, amount), kExtendedResource, resource});
  }
  return claims;
}

const Value& field_of(const PodSet& pods, const ClaimDemand& claim) {
  if (claim.source == ClaimDemand::Source::kExtendedResource) {
    const std::vector<const Value*> fields = fields_naming(pods, claim.name);
    return fields.empty() ? *pods.pod_template : *fields.front();
  }
  for (const Value& entry : (*pods.spec)["resourceClaims"].items()) {
    const Value& name = entry[claim.is_shared() ? "resourceClaimName" : "resourceClaimTemplateName"];
    if (name.text() == claim.name) return name;
  }
  return *pods.pod_template;
}

std::string name_claim(const ClaimDemand& claim) {
  if (claim.source == ClaimDemand::Source::kExtendedResource) return "the request for " + printable(claim.name);
  return fmt::format("the {} {}",
                     claim.is_shared() ? ResourceClaim::kCollection.kind : ResourceClaimTemplate::kCollection.kind,
                     quote(claim.name));
}

ObjectName object_of_claim(const Subject& subject, const ClaimDemand& claim) {
  if (claim.source == ClaimDemand::Source::kExtendedResource)
    return subject.name_of<DeviceClass>(class_backing(subject, claim.name));
  return claim.is_shared() ? subject.name_of<ResourceClaim>(claim.name)
                           : subject.name_of<ResourceClaimTemplate>(claim.name);
}

void rest_on_claims(const Subject& subject, Finding& finding) {
  constexpr std::size_t kMostObjects = 16;
  for (const PodSet& pods : subject.workload.pod_sets) {
    for (const ClaimDemand& claim : subject.get<read_claims>(pods)) {
      if (claim.is_shared()) continue;
      ObjectName name = object_of_claim(subject, claim);
      // Past this many, one list is cheaper than a request for each.
      if (finding.rests_on.size() >= kMostObjects) name.name.clear();
      if (std::ranges::find(finding.rests_on, name) == finding.rests_on.end())
        finding.rests_on.push_back(std::move(name));
    }
  }
}

const Value& own_devices(const Subject& subject) {
  if (is_a<ResourceClaim>(subject)) return subject.workload.object->at("spec.devices");
  return is_a<ResourceClaimTemplate>(subject) ? subject.workload.object->at("spec.spec.devices") : Value::absent();
}

bool is_quota_on_claims(std::string_view entry) {
  return entry.ends_with(kClassQuotaSuffix) || entry == kClaimCountQuota;
}

// A claim is charged as it is made. One that the pods share has been charged already.
Quantity claims_quota_usage(std::string_view entry, const Subject& subject, const PodSet& pods) {
  std::int64_t used = 0;
  for (const ClaimDemand& claim : subject.get<read_claims>(pods)) {
    if (claim.is_shared()) continue;
    if (entry == kClaimCountQuota) {
      // The scheduler makes one claim for all of a pod's extended resources. It is left out.
      used += claim.source == ClaimDemand::Source::kTemplate ? 1 : 0;
      continue;
    }
    for (const DeviceRequest& request : claim.devices->requests) {
      std::int64_t largest = 0;
      for (const DeviceAlternative& one : request.alternatives) {
        if (one.device_class == entry.substr(0, entry.size() - kClassQuotaSuffix.size()))
          largest = std::max(largest, one.takes_all ? DeviceClaim::kMostDevices : one.count);
      }
      used += largest;
    }
  }
  return Quantity::units(used);
}

void explain_claims_quota(const Subject& subject, const PodSet& pods, Finding& finding) {
  rest_on_claims(subject, finding);
  bool takes_all = false;
  for (const ClaimDemand& claim : subject.get<read_claims>(pods)) {
    if (claim.is_shared()) continue;
    finding.path = subject.workload.path_of(field_of(pods, claim));
    for (const DeviceRequest& request : claim.devices->requests)
      takes_all = takes_all || std::ranges::any_of(request.alternatives, &DeviceAlternative::takes_all);
  }
  if (takes_all)
    finding.message +=
        fmt::format("; allocationMode: All counts as {}, so write a count in its place", DeviceClaim::kMostDevices);
}

}  // namespace usher::validators
