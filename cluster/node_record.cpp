#include "cluster/node_record.h"

#include <algorithm>
#include <tuple>

#include "model/text.h"

namespace usher::cluster {
namespace {

std::size_t mix(std::size_t hash, std::string_view text) { return (hash * 31) + model::NameHash{}(text); }

// A node written by hand has no conditions, and is taken as Ready.
bool is_usable(const model::Value& object) {
  for (const model::Value& condition : object.at("status.conditions").items()) {
    if (condition["type"].string() == "Ready" && model::lower(condition["status"].text()) != "true") return false;
  }
  return !object.at("spec.unschedulable").is_true();
}

}  // namespace

NodePointer NodeReader::read(const model::Value& object) {
  auto node = std::make_shared<NodeRecord>();
  node->usable = is_usable(object);

  model::Labels labels = model::read_labels(object.at("metadata.labels"));
  node->labels.reserve(labels.size());
  for (Label& label : labels) {
    const std::size_t hash = mix(mix(0, label.first), label.second);
    node->labels.push_back(labels_.intern(std::move(label), hash));
  }

  std::vector<model::Taint> taints = model::read_taints(object.at("spec.taints"));
  std::ranges::sort(taints, {}, [](const model::Taint& taint) { return std::tie(taint.key, taint.effect); });
  std::size_t hash = 0;
  for (const model::Taint& taint : taints) hash = mix(mix(hash, taint.key), taint.value);
  node->taints = taints_.intern(std::move(taints), hash);

  model::Resources allocatable = model::read_resources(object.at("status.allocatable"));
  std::erase_if(allocatable, [](const model::Resource& resource) { return resource.amount.is_zero(); });
  std::ranges::sort(allocatable, {}, &model::Resource::name);
  hash = 0;
  for (const model::Resource& resource : allocatable) hash = mix(mix(hash, resource.name), resource.amount.text());
  node->allocatable = allocatables_.intern(std::move(allocatable), hash);
  return node;
}

}  // namespace usher::cluster
