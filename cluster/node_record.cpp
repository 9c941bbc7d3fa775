#include "cluster/node_record.h"

#include <algorithm>
#include <tuple>

#include "base/intern.h"
#include "base/text.h"

namespace usher::cluster {
namespace {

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
  if (const Value& name = object.at("metadata.annotations")["cluster.x-k8s.io/cluster-name"]; name.is_set())
    node.cluster_api_name = intern(std::string(name.text()), mix(0, name.text()));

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

  if (auto cards = read_gpu_cards(object.at("metadata.annotations")[kHamiCardsKey].text()); !cards.empty()) {
    hash = cards.size() + static_cast<std::size_t>(cards.front().memory);
    node.cards = intern(std::move(cards), hash);
  }
  return node;
}

}  // namespace usher::cluster
