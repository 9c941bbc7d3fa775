#include "cluster/node_record.h"

#include <algorithm>
#include <mutex>
#include <tuple>
#include <unordered_map>

#include "base/text.h"

namespace usher::cluster {
namespace {

// Hands out one copy of each value, and in time forgets those that nobody holds.
template <class T>
std::shared_ptr<const T> intern(T value, std::size_t hash) {
  static std::mutex mutex;
  static std::unordered_multimap<std::size_t, std::shared_ptr<const T>> values;
  static std::size_t sweep_at = 0;
  const std::lock_guard lock(mutex);
  for (auto [entry, end] = values.equal_range(hash); entry != end; ++entry) {
    if (*entry->second == value) return entry->second;
  }
  if (values.size() >= sweep_at) {
    std::erase_if(values, [](const auto& entry) { return entry.second.use_count() == 1; });
    sweep_at = values.size() + (values.size() / 2) + 64;
  }
  return values.emplace(hash, std::make_shared<const T>(std::move(value)))->second;
}

std::size_t mix(std::size_t hash, std::string_view text) { return (hash * 31) + NameHash{}(text); }

// A node written by hand has no conditions, and is taken as Ready.
bool is_usable(const Value& object) {
  for (const Value& condition : object.at("status.conditions").items()) {
    if (condition["type"].string() == "Ready" && lower(condition["status"].text()) != "true") return false;
  }
  return !object.at("spec.unschedulable").is_true();
}

}  // namespace

NodeRecord NodeRecord::read(const Value& object) {
  NodeRecord node;
  node.name = object.at("metadata.name").text();
  node.usable = is_usable(object);

  Labels labels = read_labels(object.at("metadata.labels"));
  node.labels.reserve(labels.size());
  for (Label& label : labels) {
    const std::size_t hash = mix(mix(0, label.first), label.second);
    node.labels.push_back(intern(std::move(label), hash));
  }

  std::vector<Taint> taints = read_taints(object.at("spec.taints"));
  // The scheduler treats a cordon as this taint, whether or not the node has been given it yet.
  const Taint cordon{.key = "node.kubernetes.io/unschedulable", .effect = "NoSchedule"};
  if (object.at("spec.unschedulable").is_true() && std::ranges::find(taints, cordon) == taints.end()) {
    taints.push_back(cordon);
  }
  std::ranges::sort(taints, {}, [](const Taint& taint) { return std::tie(taint.key, taint.effect); });
  std::size_t hash = 0;
  for (const Taint& taint : taints) hash = mix(mix(hash, taint.key), taint.value);
  node.taints = intern(std::move(taints), hash);

  Resources allocatable = read_resources(object.at("status.allocatable"));
  std::erase_if(allocatable, [](const Resource& resource) { return resource.amount.is_zero(); });
  std::ranges::sort(allocatable, {}, &Resource::name);
  hash = 0;
  for (const Resource& resource : allocatable) hash = mix(mix(hash, resource.name), resource.amount.text());
  node.allocatable = intern(std::move(allocatable), hash);
  return node;
}

}  // namespace usher::cluster
