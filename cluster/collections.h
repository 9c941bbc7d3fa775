#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "model/value.h"

namespace usher::cluster {

// A set of objects that is known, or unknown, as a whole. Each ConfigMap is a collection of its own.
enum class Collection {
  kLocalQueues,
  kClusterQueues,
  kCohorts,
  kFlavors,
  kTopologies,
  kAdmissionChecks,
  kNamespaces,
  kLimitRanges,
  kNodes,
  kVolcanoQueues,
  kKueueConfig,
  kYuniKornDefaults,
  kYuniKornConfigs,
};
inline constexpr std::size_t kCollectionCount = 13;

struct CollectionInfo {
  Collection id;
  std::string_view name;  // in metrics, logs and snapshots
  std::string_view group;
  std::string_view versions;  // newest first, with spaces between
  std::string_view kind;
  std::string_view resource;
};

template <class T>
class PerCollection {
 public:
  T& operator[](Collection id) { return values_[static_cast<std::size_t>(id)]; }
  const T& operator[](Collection id) const { return values_[static_cast<std::size_t>(id)]; }

 private:
  std::array<T, kCollectionCount> values_{};
};

inline constexpr std::string_view kKueueGroup = "kueue.x-k8s.io";
inline constexpr std::string_view kKueueConfigGroup = "config.kueue.x-k8s.io";
inline constexpr std::string_view kKueueConfigKey = "controller_manager_config.yaml";

// Whether it has objects in many namespaces.
constexpr bool spans_namespaces(Collection id) {
  return id == Collection::kLocalQueues || id == Collection::kLimitRanges;
}

std::span<const CollectionInfo> collections();
const CollectionInfo& info(Collection id);
// Where an object out of a file belongs, if a view is built from it.
std::optional<Collection> collection_of(const model::Value& object);

}  // namespace usher::cluster
