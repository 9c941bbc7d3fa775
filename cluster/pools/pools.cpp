#include "cluster/pools/pools.h"

#include <fmt/core.h>

#include <set>

#include "base/keys.h"

namespace usher::cluster {
namespace {

// Notes each group under the name that the autoscaler's status has for it.
template <class Group>
void add_machine_groups(const ClusterView& view, NodePools& pools, std::set<std::string>& described) {
  for (const std::string_view namespace_name : view.namespaces_with(Group::kCollection)) {
    for (const auto& [name, group] : view.get<Group>(namespace_name).all()) {
      // A management cluster also holds the groups of other clusters.
      const std::string& own_cluster = view.nodes->cluster_api_name;
      if (!group->nodes || (!own_cluster.empty() && group->cluster_name != own_cluster)) continue;
      pools.templates.push_back(*group->nodes);
      described.insert(fmt::format("{}/{}/{}", Group::kCollection.kind, namespace_name, name));
    }
  }
}

void add_status_groups(const AutoscalerStatus& status, const std::set<std::string>& described, NodePools& pools) {
  if (!status.groups) {
    pools.unread_autoscaler = "the cluster autoscaler";
    return;
  }
  for (const NodeGroup& group : *status.groups) {
    if (group.most > group.existing && !described.contains(group.name)) pools.groups.push_back(group);
  }
}

// Only Karpenter gives a node the name of a NodePool, and GKE gives it only a class that exists.
void add_unknown_shapes(bool knows_karpenter, const std::optional<std::vector<std::string>>& classes,
                        NodePools& pools) {
  NodeTemplate any{.open_keys = {"*"}};
  if (knows_karpenter) any.labels.push_back({std::string(kKarpenterPoolKey), Operator::kDoesNotExist});
  if (classes) {
    pools.of_unknown_shape.emplace_back(any).labels.push_back(
        {std::string(keys::kComputeClass), Operator::kIn, *classes});
    any.labels.push_back({std::string(keys::kComputeClass), Operator::kDoesNotExist});
  }
  pools.of_unknown_shape.push_back(std::move(any));
}

}  // namespace

std::shared_ptr<const NodePools> find_node_pools(const ClusterView& view) {
  if (view.nodes == nullptr) return nullptr;
  auto pools = std::make_shared<NodePools>();
  const auto karpenter = view.get<KarpenterNodePool>();
  for (const auto& [name, pool] : karpenter.all()) pools->templates.push_back(pool->nodes);
  if (!karpenter && view.nodes->keys.contains(kKarpenterPoolKey)) pools->unread_autoscaler = "Karpenter";

  std::set<std::string> described;
  add_machine_groups<MachineDeployment>(view, *pools, described);
  add_machine_groups<MachineSet>(view, *pools, described);
  add_machine_groups<MachinePool>(view, *pools, described);
  const AutoscalerStatus* status = view.get<AutoscalerStatus>().find();
  if (status != nullptr) add_status_groups(*status, described, *pools);
  const auto classes = add_gke_templates(view.get<ComputeClass>(), *view.nodes, status != nullptr, pools->templates);

  if (pools->templates.empty() && pools->groups.empty() && pools->unread_autoscaler.empty()) return nullptr;
  add_unknown_shapes(karpenter.size() > 0, classes, *pools);
  pools->index_keys();
  return pools;
}

std::shared_ptr<const std::vector<NodeDaemon>> find_node_daemons(const ClusterView& view) {
  auto daemons = std::make_shared<std::vector<NodeDaemon>>();
  for (const std::string_view namespace_name : view.namespaces_with(DaemonSetRecord::kCollection)) {
    for (const auto& [name, one] : view.get<DaemonSetRecord>(namespace_name).all()) daemons->push_back(one->pod);
  }
  return daemons;
}

}  // namespace usher::cluster
