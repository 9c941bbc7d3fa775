#include "validators/label/partitions.h"

#include <algorithm>
#include <array>

#include "base/keys.h"

namespace usher::validators {
namespace {

constexpr auto kDefaultPartitionKeys = std::to_array<std::string_view>({
    keys::kPartition,
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "karpenter.sh/nodepool",
    "kubernetes.azure.com/agentpool",
});

}  // namespace

bool is_partition_key(std::string_view key, const Policy& policy) {
  if (policy.partition_keys.empty()) return contains(kDefaultPartitionKeys, key);
  return contains(policy.partition_keys, key) || contains(policy.partition_keys, "*");
}

std::string_view first_partition_key(const Policy& policy) {
  const auto named = std::ranges::find_if(policy.partition_keys, [](std::string_view key) { return key != "*"; });
  return named == policy.partition_keys.end() ? kDefaultPartitionKeys[0] : *named;
}

bool is_pin_key(std::string_view key, const Policy& policy) {
  // A node pool may be a topology level too. Selecting one asks for a label, not for a place within it.
  return (key == keys::kHostname || contains(policy.topology_levels, key)) && !is_partition_key(key, policy);
}

}  // namespace usher::validators
