#include "validators/node/on_demand.h"

#include <algorithm>

namespace usher::validators {

bool may_get_new_nodes(const Subject& subject, const PodSet& pods) {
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
