#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostic/decision.h"
#include "scheduling/supply.h"
#include "validators/request.h"
#include "view/cluster_view.h"
#include "workload/kueue_treatment.h"
#include "workload/workload.h"

namespace usher::validators {

using scheduling::KueueFlavor;

// The way from a workload's queue label to its flavors, as far as it is known.
struct KueueChain {
  const Value* label = nullptr;
  // The label's value, or "default" where Kueue will write that label. Empty if it is no name.
  std::string_view name;
  bool default_exists = false;
  bool cohorts_are_known = false;

  const LocalQueue* local_queue = nullptr;
  const ClusterQueue* cluster_queue = nullptr;
  std::vector<KueueFlavor> flavors;
  // The links that are known not to exist, each with the flavor that names it, if one does.
  std::vector<std::pair<ObjectName, std::string_view>> missing;
  // Every flavor was found, and nothing is missing.
  bool sound = false;

  bool is_named() const { return label != nullptr || !name.empty(); }
};

KueueChain follow_kueue_chain(const Workload& workload, const ClusterView& cluster, Door door);

// The objects from which the queue's quota and flavors follow, as far as the chain leads.
std::vector<ObjectName> objects_behind(const KueueChain& chain, std::string_view namespace_name);
// Where the queue's label is, or would be.
FieldPath queue_label_path(const Workload& workload);

// root.COHORTS.CLUSTERQUEUE.LOCALQUEUE, each name being one segment.
std::string kueue_path(const ClusterQueue& queue, std::string_view cluster_queue, std::string_view local_queue);

}  // namespace usher::validators
