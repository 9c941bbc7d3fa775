#pragma once

#include <memory>
#include <vector>

#include "cluster/pools/autoscaler_status.h"
#include "cluster/pools/cluster_api.h"
#include "cluster/pools/daemon_set.h"
#include "cluster/pools/gke.h"
#include "cluster/pools/karpenter.h"
#include "view/cluster_view.h"

namespace usher::cluster {

// From the view's tables and nodes. Null if the nodes are unknown, or show no autoscaler, and no object does.
std::shared_ptr<const NodePools> find_node_pools(const ClusterView& view);
// The DaemonSets of all namespaces that are known.
std::shared_ptr<const std::vector<NodeDaemon>> find_node_daemons(const ClusterView& view);

}  // namespace usher::cluster
