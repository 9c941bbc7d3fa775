#pragma once

#include <optional>

#include "base/value.h"
#include "view/collection.h"
#include "view/node_pools.h"

// The three kinds of Cluster API that the cluster autoscaler can scale.
namespace usher::cluster {

constexpr Collection machine_group_collection(std::string_view kind, std::string_view resource) {
  return {
      .name = resource,
      .group = "cluster.x-k8s.io",
      .versions = "v1beta2 v1beta1",
      .kind = kind,
      .resource = resource,
      .scope = Collection::Scope::kNamespace,
      .fields =
          "metadata(ownerReferences(kind) annotations(cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size "
          "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size "
          "capacity.cluster-autoscaler.kubernetes.io/cpu capacity.cluster-autoscaler.kubernetes.io/memory "
          "capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk capacity.cluster-autoscaler.kubernetes.io/maxPods "
          "capacity.cluster-autoscaler.kubernetes.io/gpu-type capacity.cluster-autoscaler.kubernetes.io/gpu-count "
          "capacity.cluster-autoscaler.kubernetes.io/labels capacity.cluster-autoscaler.kubernetes.io/taints)) "
          "spec(clusterName replicas template(metadata(labels))) status(readyReplicas)",
      .purpose = "the nodes that Cluster API could add",
      .matters_in_all_namespaces = true};
}

struct MachineGroup {
  static MachineGroup read(const Value& object, std::string_view kind);

  std::string cluster_name;
  std::optional<NodeTemplate> nodes;  // nothing unless the autoscaler may scale it
};

struct MachineDeployment : MachineGroup {
  static constexpr Collection kCollection = machine_group_collection("MachineDeployment", "machinedeployments");
  static MachineDeployment read(const Value& object) { return {MachineGroup::read(object, kCollection.kind)}; }
};

struct MachineSet : MachineGroup {
  static constexpr Collection kCollection = machine_group_collection("MachineSet", "machinesets");
  static MachineSet read(const Value& object) { return {MachineGroup::read(object, kCollection.kind)}; }
};

struct MachinePool : MachineGroup {
  static constexpr Collection kCollection = machine_group_collection("MachinePool", "machinepools");
  static MachinePool read(const Value& object) { return {MachineGroup::read(object, kCollection.kind)}; }
};

}  // namespace usher::cluster
