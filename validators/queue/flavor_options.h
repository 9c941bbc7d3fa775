#pragma once

#include <string>
#include <vector>

#include "validators/queue/kueue_chain.h"
#include "view/cluster_view.h"
#include "workload/workload.h"

namespace usher::validators {

class Subject;

// Why a flavor cannot take a pod set, quota aside.
enum class Objection { kNone, kTaint, kSelector, kNoTopology, kLacksLevel, kNeedsRequest };

struct FlavorOption {
  const KueueFlavor* flavor = nullptr;
  Objection objection = Objection::kNone;
  const PodSet* pods = nullptr;                  // for kTaint and kSelector
  const Taint* taint = nullptr;                  // for kTaint
  const NodeRequirement* requirement = nullptr;  // for kSelector
};

// What one pod set, or a leader with its workers, draws from one resource group. It gets one flavor for all of that.
struct FlavorSlot {
  enum class Obstacle { kNone, kNodes, kTopology };

  std::vector<const PodSet*> members;
  const ResourceGroup* group = nullptr;
  Resources total;
  bool under_topology = false;
  std::vector<FlavorOption> options;

  // What leaves it without any flavor.
  Obstacle obstacle() const;
};

// Empty unless the workload's ClusterQueue and all its flavors are known.
struct FlavorOptions {
  std::vector<FlavorSlot> slots;
  // Pod sets with the resources that they request and that no resource group covers.
  std::vector<std::pair<const PodSet*, std::vector<std::string_view>>> uncovered;
  // Pod sets under topology that would get no flavor, or several.
  std::vector<const PodSet*> requesting_nothing;
  std::vector<const PodSet*> spanning_groups;
};

FlavorOptions find_flavor_options(const Subject& subject);

// Null if the flavor does not list the resource.
const Quota* quota_for(std::string_view resource, const FlavorQuotas& quotas);
bool within_quota(const Resources& total, const FlavorQuotas& quotas);

}  // namespace usher::validators
