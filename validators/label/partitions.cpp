#include "validators/label/partitions.h"

#include <algorithm>
#include <array>

#include "model/keys.h"

namespace usher::validators {
namespace {

constexpr auto kDefaultPartitionKeys = std::to_array<std::string_view>({
    model::keys::kPartition,
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "karpenter.sh/nodepool",
    "kubernetes.azure.com/agentpool",
});

}  // namespace

bool is_partition_key(std::string_view key, const model::Policy& policy) {
  if (policy.partition_keys.empty()) return model::contains(kDefaultPartitionKeys, key);
  return model::contains(policy.partition_keys, key) || model::contains(policy.partition_keys, "*");
}

std::string_view first_partition_key(const model::Policy& policy) {
  const auto named = std::ranges::find_if(policy.partition_keys, [](std::string_view key) { return key != "*"; });
  return named == policy.partition_keys.end() ? kDefaultPartitionKeys[0] : *named;
}

bool is_pin_key(std::string_view key, const model::Policy& policy) {
  // A node pool may be a topology level too. Selecting one asks for a label, not for a place within it.
  return (key == model::keys::kHostname || model::contains(policy.topology_levels, key)) &&
         !is_partition_key(key, policy);
}

}  // namespace usher::validators
