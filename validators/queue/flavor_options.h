#pragma once

#include <string>
#include <vector>

#include "model/cluster_view.h"
#include "model/workload.h"
#include "validators/queue/kueue_chain.h"

namespace usher::validators {

class Subject;

// Why a flavor cannot take a pod set, quota aside.
enum class Objection { kNone, kTaint, kSelector, kNoTopology, kLacksLevel, kNeedsRequest };

struct FlavorOption {
  const KueueFlavor* flavor = nullptr;
  Objection objection = Objection::kNone;
  const model::PodSet* pods = nullptr;                  // for kTaint and kSelector
  const model::Taint* taint = nullptr;                  // for kTaint
  const model::NodeRequirement* requirement = nullptr;  // for kSelector
};

// What one pod set, or a leader with its workers, draws from one resource group. It gets one flavor for all of that.
struct FlavorSlot {
  enum class Obstacle { kNone, kNodes, kTopology };

  std::vector<const model::PodSet*> members;
  const model::ResourceGroup* group = nullptr;
  model::Resources total;
  bool under_topology = false;
  std::vector<FlavorOption> options;

  // What leaves it without any flavor.
  Obstacle obstacle() const;
};

// Empty unless the workload's ClusterQueue and all its flavors are known.
struct FlavorOptions {
  std::vector<FlavorSlot> slots;
  // Pod sets with the resources that they request and that no resource group covers.
  std::vector<std::pair<const model::PodSet*, std::vector<std::string_view>>> uncovered;
  // Pod sets under topology that would get no flavor, or several.
  std::vector<const model::PodSet*> requesting_nothing;
  std::vector<const model::PodSet*> spanning_groups;
};

FlavorOptions find_flavor_options(const Subject& subject);

// Null if the flavor does not list the resource.
const model::Quota* quota_for(std::string_view resource, const model::FlavorQuotas& quotas);
bool within_quota(const model::Resources& total, const model::FlavorQuotas& quotas);

}  // namespace usher::validators
