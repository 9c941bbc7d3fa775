#pragma once

#include <fmt/core.h>

#include <deque>
#include <string>
#include <vector>

#include "cluster/index_nodes.h"
#include "scheduling/fitting.h"

namespace usher::testing {

inline Resources amounts(std::initializer_list<std::pair<const char*, std::int64_t>> units) {
  Resources resources;
  for (const auto& [name, count] : units) resources.push_back({name, Quantity::units(count)});
  return resources;
}

// `count` pods that must run together.
inline scheduling::PodSetDemand pods_of(std::int64_t count, const Resources& requests) {
  return {.count = count,
          .least_admitted = count,
          .at_once = count,
          .runs_together = true,
          .requests = requests,
          .kueue_requests = requests,
          .charges = requests};
}

// Owns what a Supply borrows.
class PlainCluster {
 public:
  void add_nodes(int count, const Labels& labels, const Resources& size, const std::vector<Taint>& taints = {}) {
    for (int i = 0; i < count; ++i) {
      cluster::NodeRecord node{.name = fmt::format("n{}", nodes_.size()),
                               .taints = std::make_shared<std::vector<Taint>>(taints),
                               .allocatable = std::make_shared<Resources>(size)};
      node.labels.push_back(std::make_shared<cluster::Label>("kubernetes.io/hostname", node.name));
      for (const cluster::Label& label : labels) node.labels.push_back(std::make_shared<cluster::Label>(label));
      nodes_.push_back(std::make_shared<cluster::NodeRecord>(std::move(node)));
    }
  }

  // The flavor is for the nodes labelled pool=NAME. All flavors of a cluster cover the same resources.
  void add_flavor(const std::string& name, const Resources& quota, bool in_racks = false) {
    queue_.resource_groups.resize(1);
    ResourceGroup& group = queue_.resource_groups[0];
    group.covered.clear();
    group.flavors.push_back({name});
    for (const auto& [resource, amount] : quota) {
      group.covered.push_back(resource);
      group.flavors.back().quotas.push_back({resource, amount, amount});
    }
    flavors_.push_back({.node_labels = {{"pool", name}}, .topology = in_racks ? "racks" : ""});
  }

  scheduling::Supply supply() {
    index_ = cluster::index_nodes(nodes_, {{"racks", racks_.levels}});
    links_.clear();
    for (const ResourceFlavor& flavor : flavors_) {
      const ResourceGroup& group = queue_.resource_groups[0];
      const FlavorQuotas& quotas = group.flavors[links_.size()];
      links_.push_back({quotas.flavor, &group, &quotas, &flavor, flavor.topology.empty() ? nullptr : &racks_});
    }
    return {.queue = flavors_.empty() ? nullptr : &queue_, .flavors = links_, .nodes = index_.get()};
  }

 private:
  std::vector<cluster::NodePointer> nodes_;
  std::shared_ptr<const NodeIndex> index_;
  Topology racks_{{"rack", "kubernetes.io/hostname"}};
  ClusterQueue queue_;
  std::deque<ResourceFlavor> flavors_;
  std::vector<scheduling::KueueFlavor> links_;
};

}  // namespace usher::testing
