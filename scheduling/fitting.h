#pragma once

#include <optional>
#include <vector>

#include "scheduling/demand.h"
#include "scheduling/device_fit.h"
#include "scheduling/flavor_options.h"
#include "scheduling/node_fit.h"
#include "scheduling/supply.h"

namespace usher::scheduling {

// One Demand held against one Supply. It keeps the answers that several questions share, so both must outlive it, and
// one thread uses it. The questions are in quota_shortage.h, topology_shortfall.h, node_shortage.h and crowding.h.
class Fitting {
 public:
  Fitting(const Demand& demand, const Supply& supply) : demand_(&demand), supply_(&supply) {}

  const Demand& demand() const { return *demand_; }
  const Supply& supply() const { return *supply_; }

  const FlavorOptions& flavor_options() const;
  // The nodes that the pods' nodeSelector and node affinity leave. The nodes must be known.
  const NodeSet& selected_nodes(const PodSetDemand& pods) const;
  // Nothing where today's nodes prove nothing, or where the pods get no flavor.
  const std::optional<NodeFit>& node_fit(const PodSetDemand& pods) const;
  // Null if the pods need no claim or share of a GPU, or usher cannot tell. The nodes must be known.
  const DeviceFit* device_fit(const PodSetDemand& pods) const;

 private:
  struct Answers {
    std::optional<NodeSet> selected_nodes;
    std::optional<std::optional<NodeFit>> node_fit;
    std::optional<std::optional<DeviceFit>> device_fit;
  };
  Answers& answers_for(const PodSetDemand& pods) const;

  const Demand* demand_;
  const Supply* supply_;
  mutable std::optional<FlavorOptions> flavor_options_;
  mutable std::vector<Answers> answers_;
};

// Whether none of the questions finds anything short. What is unknown counts as fitting.
bool fits(const Demand& demand, const Supply& supply);

}  // namespace usher::scheduling
