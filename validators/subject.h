#pragma once

#include <optional>
#include <vector>

#include "schema/mismatch.h"
#include "validators/demand.h"
#include "validators/fact_cache.h"
#include "validators/label/label_request.h"
#include "validators/queue/kueue_chain.h"
#include "validators/queue/placement.h"
#include "validators/request.h"
#include "validators/topology/topology_request.h"
#include "view/pod_references.h"
#include "workload/pod_requests.h"
#include "workload/workload.h"

namespace usher::validators {

// What a rule looks at: a workload in its context, and what follows from the two. Each of the latter is worked out
// when the first rule asks for it.
class Subject {
 public:
  Subject(const Workload& judged, const Request& request, const Context& around, std::string_view recorded = {});

  const Workload& workload;
  const Context& context;
  const Policy& policy;
  const ClusterView& cluster;
  const Door door;
  const User* const user;  // null if unknown
  const bool has_placeholders;
  const bool is_partial;
  // The full path that usher gave this object earlier, if that still stands.
  const std::string_view recorded_queue;

  // What `kFact(subject)` or `kFact(subject, pods)` returns. It is worked out once, however many rules ask.
  template <auto kFact>
  const auto& get() const {
    return facts_.get<kFact>(0, *this);
  }
  template <auto kFact>
  const auto& get(const PodSet& pods) const {
    return facts_.get<kFact>(1 + position_of(pods), *this, pods);
  }
  std::size_t position_of(const PodSet& pods) const {
    return static_cast<std::size_t>(&pods - workload.pod_sets.data());
  }

  // The records of a collection, in the workload's namespace if the kind has namespaces.
  template <class T>
  Known<T> known() const {
    return cluster.get<T>(workload.namespace_name);
  }
  template <class T>
  ObjectName name_of(std::string_view name = {}) const {
    return object_name<T>(name, workload.namespace_name);
  }

  // The object's own, then those of Job templates and wrapped objects, then the pods'.
  const std::vector<const Metadata*>& all_metadata() const { return all_metadata_; }

  // Whether an API server has decoded and validated the object. It sets the uid before it calls /validate.
  bool is_accepted_by_api_server() const;
  // Empty where the API server has checked the pods already, or no schema is known.
  const schema::Comparison& schema_comparison() const;
  const std::vector<schema::Mismatch>& mismatches() const { return schema_comparison().mismatches; }

  // False if MultiKueue runs the work in another cluster, whose classes, quotas and nodes count in place of these.
  bool runs_here() const;

  const std::vector<Placement>& placements() const;
  // The workload's queue in the policy's tree, or null.
  const Placement* policy_queue() const;
  // The same, or the pod set's own where each names one.
  const Placement* policy_queue(const PodSet& pods) const;

  const KueueChain& kueue() const;
  // Whether the nodes and pools that usher knows are the ones on which the workload must run.
  bool judges_nodes() const;
  // The workload's Demand held against the cluster's Supply, and the way between its pod sets and the workload's.
  const scheduling::Fitting& fitting() const;
  const PodSetDemand& demand(const PodSet& pods) const { return fitting().demand().pod_sets[position_of(pods)]; }
  const PodSet& pod_set(const PodSetDemand& pods) const {
    return workload.pod_sets[fitting().demand().position_of(pods)];
  }
  const FlavorOptions& flavor_options() const;
  const LabelExpression& outer_label_expression() const;

  const LabelRequest& label_request(const PodSet& pods) const;
  const TopologyRequest& topology_request(const PodSet& pods) const;
  // Null if the pods name none, or it is not known.
  const RuntimeClass* runtime_class(const PodSet& pods) const;
  // What the namespace's LimitRanges give a container that states nothing. Where several differ, the smallest.
  struct ContainerDefaults {
    Resources requests;
    Resources limits;
  };
  const ContainerDefaults& container_defaults() const;
  // What one pod requests as Kueue counts it, and as the scheduler and a ResourceQuota do.
  const Resources& requests(const PodSet& pods) const;
  const Resources& scheduler_requests(const PodSet& pods) const;

 private:
  std::vector<const Metadata*> all_metadata_;
  mutable FactCache facts_;  // a row for the workload, then one for each pod set
};

}  // namespace usher::validators
