#include "scheduling/fitting.h"

#include <algorithm>

#include "scheduling/crowding.h"
#include "scheduling/quota_shortage.h"
#include "scheduling/shared_claim.h"
#include "scheduling/topology_shortfall.h"

namespace usher::scheduling {
namespace {

bool each_gets_a_flavor(const FlavorOptions& options) {
  const auto is_free = [](const FlavorSlot& slot) { return slot.obstacle() == FlavorSlot::Obstacle::kNone; };
  return std::ranges::all_of(options.slots, is_free) && options.uncovered.empty() &&
         options.requesting_nothing.empty() && options.spanning_groups.empty() && options.empty_in_domains.empty();
}

}  // namespace

Fitting::Answers& Fitting::answers_for(const PodSetDemand& pods) const {
  answers_.resize(demand_->pod_sets.size());
  return answers_[demand_->position_of(pods)];
}

const FlavorOptions& Fitting::flavor_options() const {
  return flavor_options_ ? *flavor_options_ : flavor_options_.emplace(find_flavor_options(*demand_, *supply_));
}

const NodeSet& Fitting::selected_nodes(const PodSetDemand& pods) const {
  std::optional<NodeSet>& nodes = answers_for(pods).selected_nodes;
  return nodes ? *nodes : nodes.emplace(nodes_selected_by(*supply_->nodes, pods));
}

const std::optional<NodeFit>& Fitting::node_fit(const PodSetDemand& pods) const {
  std::optional<std::optional<NodeFit>>& fit = answers_for(pods).node_fit;
  return fit ? *fit : fit.emplace(find_node_fit(*this, pods));
}

const DeviceFit* Fitting::device_fit(const PodSetDemand& pods) const {
  if (pods.devices.empty()) return nullptr;
  std::optional<std::optional<DeviceFit>>& fit = answers_for(pods).device_fit;
  if (!fit) fit.emplace(find_device_fit(*supply_, pods));
  return *fit ? &**fit : nullptr;
}

bool fits(const Demand& demand, const Supply& supply) {
  const Fitting fitting(demand, supply);
  const auto has_nodes = [&](const PodSetDemand& pods) {
    const std::optional<NodeFit>& fit = fitting.node_fit(pods);
    return !fit || (fit->has_node() && !find_crowding(fitting, pods) && !find_claim_crowding(fitting, pods));
  };
  return each_gets_a_flavor(fitting.flavor_options()) && quota_shortages(fitting).empty() &&
         topology_shortfalls(fitting).empty() && std::ranges::all_of(demand.pod_sets, has_nodes);
}

}  // namespace usher::scheduling
