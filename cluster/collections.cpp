#include "cluster/collections.h"

#include "model/kinds.h"

namespace usher::cluster {
namespace {

constexpr std::array<CollectionInfo, kCollectionCount> kCollections{{
    {Collection::kLocalQueues, "localqueues", kKueueGroup, "v1beta2 v1beta1", "LocalQueue", "localqueues"},
    {Collection::kClusterQueues, "clusterqueues", kKueueGroup, "v1beta2 v1beta1", "ClusterQueue", "clusterqueues"},
    {Collection::kCohorts, "cohorts", kKueueGroup, "v1beta2 v1beta1 v1alpha1", "Cohort", "cohorts"},
    {Collection::kFlavors, "resourceflavors", kKueueGroup, "v1beta2 v1beta1", "ResourceFlavor", "resourceflavors"},
    {Collection::kTopologies, "topologies", kKueueGroup, "v1beta2 v1beta1 v1alpha1", "Topology", "topologies"},
    {Collection::kAdmissionChecks, "admissionchecks", kKueueGroup, "v1beta2 v1beta1", "AdmissionCheck",
     "admissionchecks"},
    {Collection::kNamespaces, "namespaces", "", "v1", "Namespace", "namespaces"},
    {Collection::kLimitRanges, "limitranges", "", "v1", "LimitRange", "limitranges"},
    {Collection::kNodes, "nodes", "", "v1", "Node", "nodes"},
    {Collection::kVolcanoQueues, "volcano-queues", "scheduling.volcano.sh", "v1beta1", "Queue", "queues"},
    {Collection::kKueueConfig, "kueue-config", "", "v1", "ConfigMap", "configmaps"},
    {Collection::kYuniKornDefaults, "yunikorn-defaults", "", "v1", "ConfigMap", "configmaps"},
    {Collection::kYuniKornConfigs, "yunikorn-configs", "", "v1", "ConfigMap", "configmaps"},
}};

std::optional<Collection> config_map_collection(const model::Value& object) {
  const std::string_view name = object.at("metadata.name").string();
  for (const Collection id : {Collection::kYuniKornDefaults, Collection::kYuniKornConfigs}) {
    if (name == info(id).name) return id;
  }
  // Helm names Kueue's ConfigMap after the release, and other controllers use the same key: the content tells.
  const std::string_view text = object["data"][kKueueConfigKey].string();
  if (name == "kueue-manager-config" || text.find(kKueueConfigGroup) != std::string_view::npos) {
    return Collection::kKueueConfig;
  }
  return std::nullopt;
}

}  // namespace

std::span<const CollectionInfo> collections() { return kCollections; }

const CollectionInfo& info(Collection id) { return kCollections[static_cast<std::size_t>(id)]; }

std::optional<Collection> collection_of(const model::Value& object) {
  const std::string_view group = model::group_of(object["apiVersion"].string());
  const std::string_view kind = object["kind"].string();
  if (group.empty() && kind == "ConfigMap") return config_map_collection(object);
  if (group == kKueueConfigGroup && kind == "Configuration") return Collection::kKueueConfig;
  for (const CollectionInfo& collection : kCollections) {
    if (collection.kind == kind && collection.group == group) return collection.id;
  }
  return std::nullopt;
}

}  // namespace usher::cluster
