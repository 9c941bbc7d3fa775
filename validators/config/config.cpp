#include "validators/config/config.h"

#include "view/devices.h"

#include <algorithm>
#include <array>

namespace usher::validators {
namespace {

constexpr std::array kConfigCollections{&ClusterQueue::kCollection,  &LocalQueue::kCollection,
                                        &Cohort::kCollection,        &ResourceFlavor::kCollection,
                                        &Topology::kCollection,      &DeviceClass::kCollection,
                                        &ResourceClaim::kCollection, &ResourceClaimTemplate::kCollection};

// In the order of their collections.
const std::vector<Kind>& config_kinds() {
  static const std::vector<Kind> kinds = [] {
    std::vector<Kind> made;
    for (const Collection* collection : kConfigCollections) {
      Kind& kind = made.emplace_back();
      kind.group = collection->group;
      kind.name = collection->kind;
      kind.resource = collection->resource;
      kind.makes_no_pods = true;
    }
    return made;
  }();
  return kinds;
}

}  // namespace

const Kind* find_config_kind(std::string_view api_version, std::string_view kind) {
  const auto found = std::ranges::find(config_kinds(), kind, &Kind::name);
  return found == config_kinds().end() || found->group != group_of(api_version) ? nullptr : &*found;
}

const Collection* config_collection(const Kind& kind) {
  if (!kind.makes_no_pods) return nullptr;
  for (std::size_t i = 0; i < kConfigCollections.size(); ++i) {
    if (&config_kinds()[i] == &kind) return kConfigCollections.at(i);
  }
  return nullptr;
}

bool is_config_of_kubernetes(const Kind& kind) {
  const Collection* collection = config_collection(kind);
  return collection != nullptr && collection->group == kDeviceGroup;
}

}  // namespace usher::validators
