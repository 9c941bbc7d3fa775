#include "cluster/collections.h"

#include <algorithm>
#include <array>

#include "cluster/node_record.h"
#include "model/cluster/kueue.h"
#include "model/cluster/namespaces.h"
#include "model/cluster/pod_references.h"
#include "model/cluster/scheduler_queues.h"
#include "model/cluster/training_runtime.h"
#include "model/cluster/volumes.h"
#include "model/cluster/yunikorn_config.h"
#include "model/kinds.h"

namespace usher::cluster {
namespace {

template <class T>
std::shared_ptr<model::StoredObject> read_as(const model::Value& object) {
  if constexpr (requires { T::read(object); }) {
    return std::make_shared<model::Stored<T>>(model::Stored<T>{{}, T::read(object)});
  } else {
    return std::make_shared<model::Stored<T>>();
  }
}

template <class... Records>
struct RecordTypes {
  static constexpr std::array kCollections{&Records::kCollection...};
  static constexpr std::array kReaders{read_as<Records>...};
};

// clang-format off
using AllRecords = RecordTypes<
    model::LocalQueue,
    model::ClusterQueue,
    model::Cohort,
    model::ResourceFlavor,
    model::Topology,
    model::AdmissionCheck,
    model::Namespace,
    model::LimitRange,
    NodeRecord,
    model::VolcanoQueue,
    model::KueueSettings,
    model::YuniKornDefaults,
    model::YuniKornConfigs,
    model::WorkloadPriorityClass,
    model::TrainingRuntime,
    model::ClusterTrainingRuntime,
    model::ServiceAccount,
    model::PriorityClass,
    model::RuntimeClass,
    model::ResourceQuota,
    model::PersistentVolumeClaim,
    model::PersistentVolume,
    model::StorageClass,
    model::KaiQueue,
    model::PodGroup,
    model::VolcanoPodGroup,
    model::ConfigMap,
    model::Secret>;
// clang-format on

const Collection* scheduler_config_in(const model::Value& config_map) {
  const std::string_view name = config_map.at("metadata.name").string();
  for (const Collection* collection : {&model::YuniKornDefaults::kCollection, &model::YuniKornConfigs::kCollection}) {
    if (name == collection->name) return collection;
  }
  // Helm names Kueue's ConfigMap after the release, and other controllers use the same key: the content tells.
  const std::string_view text = config_map["data"][kKueueConfigKey].string();
  const bool is_kueues = name == "kueue-manager-config" || text.find(kKueueConfigGroup) != std::string_view::npos;
  return is_kueues ? &model::KueueSettings::kCollection : nullptr;
}

}  // namespace

std::span<const Collection* const> collections() { return AllRecords::kCollections; }

const Collection* collection_of(const model::Value& object) {
  const std::string_view group = model::group_of(object["apiVersion"].string());
  const std::string_view kind = object["kind"].string();
  if (group == kKueueConfigGroup && kind == "Configuration") return &model::KueueSettings::kCollection;
  if (const Collection* config = group.empty() && kind == "ConfigMap" ? scheduler_config_in(object) : nullptr) {
    return config;
  }
  for (const Collection* collection : collections()) {
    if (collection->scope == Collection::Scope::kOneObject) continue;
    if (collection->kind == kind && collection->group == group) return collection;
  }
  return nullptr;
}

std::shared_ptr<model::StoredObject> read_record(const Collection& collection, const model::Value& object) {
  const auto position = std::ranges::find(collections(), &collection) - collections().begin();
  return AllRecords::kReaders.at(static_cast<std::size_t>(position))(object);
}

}  // namespace usher::cluster
