#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/cluster_view.h"
#include "model/decision.h"
#include "model/workload.h"
#include "validators/request.h"

namespace usher::validators {

// One flavor of a ClusterQueue, with the objects that it names.
struct KueueFlavor {
  std::string_view name;
  const model::ResourceGroup* group = nullptr;
  const model::FlavorQuotas* quotas = nullptr;
  const model::ResourceFlavor* flavor = nullptr;
  const model::Topology* topology = nullptr;  // null also where Topologies are unknown
};

// The way from a workload's queue label to its flavors, as far as it is known.
struct KueueChain {
  const model::Value* label = nullptr;
  // The label's value, or "default" where Kueue will write that label. Empty if it is no name.
  std::string_view name;
  bool default_exists = false;

  const model::LocalQueue* local_queue = nullptr;
  const model::ClusterQueue* cluster_queue = nullptr;
  std::vector<KueueFlavor> flavors;
  // The links that are known not to exist, each with the flavor that names it, if one does.
  std::vector<std::pair<model::ObjectName, std::string_view>> missing;
  // Every flavor was found, and nothing is missing.
  bool sound = false;

  bool is_named() const { return label != nullptr || !name.empty(); }
};

// From the LocalQueue `instead`, if that is given.
KueueChain follow_kueue_chain(const model::Workload& workload, const model::ClusterView& cluster, Stage stage,
                              std::string_view instead = {});

// Nothing if that depends on labels that are not known.
std::optional<bool> selects_namespace(std::span<const model::Requirement> selector, std::string_view namespace_name,
                                      const model::ClusterView& cluster);

// The metadata in which Kueue looks for the workload's queue and its other settings.
const model::Metadata& queued_metadata(const model::Workload& workload);
// Where the queue's label is, or would be.
model::FieldPath queue_label_path(const model::Workload& workload);

// root.COHORTS.CLUSTERQUEUE.LOCALQUEUE, each name being one segment.
std::string kueue_path(const model::ClusterQueue& queue, std::string_view cluster_queue, std::string_view local_queue);

}  // namespace usher::validators
