#pragma once

#include <string>
#include <vector>

#include "cluster/store.h"
#include "inspect/json.h"
#include "policy/policy.h"
#include "scheduling/supply.h"

namespace usher::inspect {

// A policy's `nodes.pools` as YAML, with the pools of the nodes that exist, for the day when they have none. A pool is
// the nodes with one value of a partition key. Those that an object of the cluster describes are left out.
// Throws std::runtime_error if the nodes are unknown.
std::string pools_for_policy(cluster::Store& store, const Policy& policy);

// A Supply that has only the pools.
scheduling::Supply pools_of(const ClusterView& cluster, const Policy& policy);

// What `usher fit` says of the nodes that could come: as lines of text, which are none without an autoscaler, and as
// JSON.
struct PoolSummary {
  std::string text;
  Json pools = Json::array();
  Json unknown = Json::array();
};
PoolSummary summarize_pools(const ClusterView& cluster, const Policy& policy);

}  // namespace usher::inspect
