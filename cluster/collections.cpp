#include "cluster/collections.h"

#include <algorithm>
#include <array>

#include "cluster/node_record.h"
#include "cluster/pools/pools.h"
#include "cluster/resource_slice.h"
#include "view/admission_policies.h"
#include "view/custom_resource_definition.h"
#include "view/devices.h"
#include "view/kueue.h"
#include "view/namespaces.h"
#include "view/pod_references.h"
#include "view/scheduler_queues.h"
#include "view/serving_runtime.h"
#include "view/training_runtime.h"
#include "view/volumes.h"
#include "view/yunikorn_config.h"
#include "workload/kinds.h"

namespace usher::cluster {
namespace {

template <class T>
std::shared_ptr<StoredObject> read_as(const Value& object) {
  if constexpr (requires { T::read(object); }) {
    return std::make_shared<Stored<T>>(Stored<T>{{}, T::read(object)});
  } else {
    return std::make_shared<Stored<T>>();
  }
}

template <class... Records>
struct RecordTypes {
  static constexpr std::array kCollections{&Records::kCollection...};
  static constexpr std::array kReaders{read_as<Records>...};
};

// clang-format off
using AllRecords = RecordTypes<
    LocalQueue,
    ClusterQueue,
    Cohort,
    ResourceFlavor,
    Topology,
    AdmissionCheck,
    Namespace,
    LimitRange,
    NodeRecord,
    VolcanoQueue,
    KueueSettings,
    YuniKornDefaults,
    YuniKornConfigs,
    WorkloadPriorityClass,
    TrainingRuntime,
    ClusterTrainingRuntime,
    ServingRuntime,
    ClusterServingRuntime,
    ServiceAccount,
    PriorityClass,
    RuntimeClass,
    ResourceQuota,
    PersistentVolumeClaim,
    PersistentVolume,
    StorageClass,
    DeviceClass,
    ResourceSlice,
    ResourceClaim,
    ResourceClaimTemplate,
    KaiQueue,
    PodGroup,
    VolcanoPodGroup,
    CustomResourceDefinition,
    AdmissionPolicy,
    AdmissionPolicyBinding,
    KarpenterNodePool,
    ComputeClass,
    MachineDeployment,
    MachineSet,
    MachinePool,
    AutoscalerStatus,
    ProvisioningRequestConfig,
    DaemonSetRecord,
    ConfigMap,
    Secret>;
// clang-format on

const Collection* scheduler_config_in(const Value& config_map) {
  const std::string_view name = config_map.at("metadata.name").string();
  for (const Collection* collection :
       {&YuniKornDefaults::kCollection, &YuniKornConfigs::kCollection, &AutoscalerStatus::kCollection}) {
    if (name == collection->name) return collection;
  }
  // Helm names Kueue's ConfigMap after the release, and other controllers use the same key: the content tells.
  const std::string_view text = config_map["data"][kKueueConfigKey].string();
  const bool is_kueues = name == "kueue-manager-config" || text.find(kKueueConfigGroup) != std::string_view::npos;
  return is_kueues ? &KueueSettings::kCollection : nullptr;
}

}  // namespace

std::span<const Collection* const> collections() { return AllRecords::kCollections; }

const Collection* collection_of(const Value& object) {
  const std::string_view group = group_of(object["apiVersion"].string());
  const std::string_view kind = object["kind"].string();
  if (group == kKueueConfigGroup && kind == "Configuration") return &KueueSettings::kCollection;
  if (const Collection* config = group.empty() && kind == "ConfigMap" ? scheduler_config_in(object) : nullptr) {
    return config;
  }
  for (const Collection* collection : collections()) {
    if (collection->scope == Collection::Scope::kOneObject) continue;
    if (collection->kind == kind && collection->group == group) return collection;
  }
  return nullptr;
}

std::shared_ptr<StoredObject> read_record(const Collection& collection, const Value& object) {
  if (&collection == &PolicyParameter::kCollection) return read_as<PolicyParameter>(object);
  const auto position = std::ranges::find(collections(), &collection) - collections().begin();
  return AllRecords::kReaders.at(static_cast<std::size_t>(position))(object);
}

}  // namespace usher::cluster
