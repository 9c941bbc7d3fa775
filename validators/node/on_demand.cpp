#include "validators/node/on_demand.h"

#include <algorithm>

namespace usher::validators {

bool all_nodes_come_on_demand(const Subject& subject) {
  const ClusterQueue* queue = subject.kueue().cluster_queue;
  return subject.policy.nodes.all_on_demand || (queue != nullptr && queue->nodes_come_later);
}

bool may_get_new_nodes(const Subject& subject, const PodSet& pods) {
  const ClusterQueue* queue = subject.kueue().cluster_queue;
  const auto is_requested = [&](const std::string& name) { return !amount_of(subject.requests(pods), name).is_zero(); };
  if (all_nodes_come_on_demand(subject) ||
      (queue != nullptr && std::ranges::any_of(queue->provisioned_resources, is_requested)))
    return true;
  const std::vector<std::string>& pools = subject.policy.nodes.pools_on_demand;
  if (pools.empty()) return false;
  const auto grows = [&](const RequestedLabel& requested) {
    return std::ranges::any_of(pools, [&](const std::string& pool) { return glob_matches(pool, requested.label); });
  };
  const LabelRequest& request = subject.label_request(pods);
  if (request.addition) return grows({.label = request.addition->values[0]});
  // A pod that names no pool may go to any.
  return std::ranges::any_of(request.alternatives, [&](const std::vector<RequestedLabel>& labels) {
    return labels.empty() || std::ranges::any_of(labels, grows);
  });
}

}  // namespace usher::validators
