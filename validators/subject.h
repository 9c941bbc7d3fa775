#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/workload.h"
#include "validators/label/label_request.h"
#include "validators/queue/flavor_options.h"
#include "validators/queue/kueue_chain.h"
#include "validators/queue/placement.h"
#include "validators/request.h"
#include "validators/topology/topology_request.h"

namespace usher::validators {

// What a rule looks at: a workload in its context, and what follows from the two. Each of the latter is worked out
// when the first rule asks for it.
class Subject {
 public:
  Subject(const model::Workload& judged, const Request& request, const Context& around, std::string_view recorded = {});

  // The same workload, had it named this LocalQueue.
  Subject in_kueue_queue(std::string_view name) const;

  const model::Workload& workload;
  const Context& context;
  const model::Policy& policy;
  const model::ClusterView& cluster;
  const Stage stage;
  // The full path that usher gave this object earlier, if that still stands.
  const std::string_view recorded_queue;

  // The object's own, then those of Job templates and wrapped objects, then the pods'.
  const std::vector<const model::Metadata*>& all_metadata() const { return all_metadata_; }
  const std::vector<Placement>& placements() const;
  // The workload's queue in the policy's tree, or null.
  const Placement* policy_queue() const;
  // The same, or the pod set's own where each names one.
  const Placement* policy_queue(const model::PodSet& pods) const;
  const KueueChain& kueue() const;
  // Whether the nodes that usher knows are the ones on which the workload must run.
  bool judges_nodes() const;
  const FlavorOptions& flavor_options() const;
  const LabelExpression& outer_label_expression() const;
  const LabelRequest& label_request(const model::PodSet& pods) const;
  const TopologyRequest& topology_request(const model::PodSet& pods) const;
  const model::Resources& requests(const model::PodSet& pods) const;
  // The groups of nodes that the pod set's selectors leave. The cluster's nodes must be known.
  const model::NodeIndex::Groups& selected_nodes(const model::PodSet& pods) const;

 private:
  struct PodFacts {
    const Placement* policy_queue = nullptr;
    std::optional<LabelRequest> label_request;
    std::optional<TopologyRequest> topology_request;
    std::optional<model::Resources> requests;
    std::optional<model::NodeIndex::Groups> selected_nodes;
  };

  PodFacts& facts_of(const model::PodSet& pods) const;

  const model::User* user_;
  std::vector<const model::Metadata*> all_metadata_;
  mutable std::optional<std::vector<Placement>> placements_;
  mutable std::optional<const Placement*> policy_queue_;
  mutable std::optional<KueueChain> kueue_;
  mutable std::optional<FlavorOptions> flavor_options_;
  mutable std::optional<LabelExpression> outer_label_expression_;
  mutable std::vector<PodFacts> pod_facts_;
};

}  // namespace usher::validators
