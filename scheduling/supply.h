#pragma once

#include <span>
#include <string_view>

#include "view/kueue.h"
#include "view/node_index.h"
#include "view/node_pools.h"

namespace usher {
class DeviceIndex;
}

namespace usher::scheduling {

// One flavor of a ClusterQueue, with the objects that it names.
struct KueueFlavor {
  std::string_view name;
  const ResourceGroup* group = nullptr;
  const FlavorQuotas* quotas = nullptr;
  const ResourceFlavor* flavor = nullptr;
  const Topology* topology = nullptr;  // null also where Topologies are unknown
};

// What an idle cluster has for one workload. It borrows all of it.
struct Supply {
  // Null unless the workload goes through a ClusterQueue that is known with all its flavors.
  const ClusterQueue* queue = nullptr;
  std::span<const KueueFlavor> flavors;
  // The workload names a queue, and there may be more flavors than these.
  bool flavors_are_unknown = false;

  // The nodes that exist, with their domains. Null if they are unknown, or if the work runs elsewhere.
  const NodeIndex* nodes = nullptr;
  // Of those nodes. Null if they are unknown.
  const DeviceIndex* devices = nullptr;
  // The nodes that could come: from the cluster's autoscalers, if it shows any, and from the policy's pools.
  const NodePools* pools = nullptr;
  std::span<const DescribedPool> described_pools;
  // The pods that take a part of each node. daemon_room.h says what they leave.
  std::span<const NodeDaemon> daemons;

  bool has_pools() const { return pools != nullptr || !described_pools.empty(); }
};

}  // namespace usher::scheduling
