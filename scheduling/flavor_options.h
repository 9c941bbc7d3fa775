#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "scheduling/demand.h"
#include "scheduling/supply.h"

namespace usher::scheduling {

// Why a flavor cannot take a pod set, quota aside.
enum class Objection { kNone, kTaint, kSelector, kNoTopology, kLacksLevel, kNeedsRequest };

struct FlavorOption {
  const KueueFlavor* flavor = nullptr;
  Objection objection = Objection::kNone;
  const PodSetDemand* pods = nullptr;        // for kTaint and kSelector
  const Taint* taint = nullptr;              // for kTaint
  const Requirement* requirement = nullptr;  // for kSelector
};

// What one pod set, or a leader with its workers, draws from one resource group. It gets one flavor for all of that.
struct FlavorSlot {
  enum class Obstacle { kNone, kNodes, kTopology };

  std::vector<const PodSetDemand*> members;
  const ResourceGroup* group = nullptr;
  Resources total;
  bool under_topology = false;
  std::vector<FlavorOption> options;

  // Whether the flavor has no objection, and quota for the slot by itself.
  bool could_get(const FlavorOption& option) const;
  // What leaves it without any flavor that is meant for such pods.
  Obstacle obstacle() const;
};

// Empty unless the workload's ClusterQueue and all its flavors are known.
struct FlavorOptions {
  std::vector<FlavorSlot> slots;
  // Pod sets with the resources that they are charged for and that no resource group covers.
  std::vector<std::pair<const PodSetDemand*, std::vector<std::string_view>>> uncovered;
  // Pod sets under topology that would get no flavor, or several.
  std::vector<const PodSetDemand*> requesting_nothing;
  std::vector<const PodSetDemand*> spanning_groups;
  // Pod sets without any request that get a flavor with a Topology through their group or a quota of pods. Kueue's
  // last look at the domains finds room for none of such pods.
  std::vector<const PodSetDemand*> empty_in_domains;
};

FlavorOptions find_flavor_options(const Demand& demand, const Supply& supply);

// Null if the flavor does not list the resource.
const Quota* quota_for(std::string_view resource, const FlavorQuotas& quotas);
bool within_quota(const Resources& total, const FlavorQuotas& quotas);

}  // namespace usher::scheduling
