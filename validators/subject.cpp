#include "validators/subject.h"

#include "base/keys.h"
#include "validators/node/on_demand.h"

namespace usher::validators {
namespace {

std::vector<Placement> find_placements(const Subject& subject) {
  return place(subject.workload, subject.user, subject.context, subject.recorded_queue);
}

struct PolicyQueues {
  const Placement* for_all = nullptr;
  std::vector<const Placement*> by_pod_set;  // empty unless a pod set names its own
};

PolicyQueues find_policy_queues(const Subject& subject) {
  PolicyQueues queues;
  for (const Placement& placement : subject.placements()) {
    if (placement.source != Placement::Source::kPolicy || placement.queue == nullptr) continue;
    if (placement.pods != nullptr) queues.by_pod_set.resize(subject.workload.pod_sets.size());
    (placement.pods == nullptr ? queues.for_all : queues.by_pod_set[subject.position_of(*placement.pods)]) = &placement;
  }
  return queues;
}

KueueChain find_kueue_chain(const Subject& subject) {
  return follow_kueue_chain(subject.workload, subject.cluster, subject.door);
}

LabelExpression find_outer_label_expression(const Subject& subject) {
  return read_label_expression(subject.workload.metadata.annotations[keys::kLabelExpression]);
}

TopologyRequest find_topology_request(const Subject& /*subject*/, const PodSet& pods) {
  return read_topology_request(pods);
}

Subject::ContainerDefaults find_container_defaults(const Subject& subject) {
  Subject::ContainerDefaults defaults;
  for (const auto& [name, range] : subject.known<LimitRange>().all()) {
    for (const LimitRange::Item& item : range->items) {
      merge(defaults.requests, item.default_requests, Merge::kSmaller);
      merge(defaults.limits, item.default_limits, Merge::kSmaller);
    }
  }
  return defaults;
}

const Resources& default_requests(const Subject& subject) {
  // A LimitRange that could not be read may default these to almost nothing, so the container's limit cannot stand in.
  static const Resources if_unread{{"cpu"}, {"memory"}, {"ephemeral-storage"}};
  return subject.cluster.live && !subject.known<LimitRange>() ? if_unread : subject.container_defaults().requests;
}

template <CountedBy kCountedBy>
Resources count_requests(const Subject& subject, const PodSet& pods) {
  Resources total = pod_requests(pods, default_requests(subject), kCountedBy);
  const RuntimeClass* runtime = subject.runtime_class(pods);
  if (runtime != nullptr && (*pods.spec)["overhead"].size() == 0) merge(total, runtime->overhead, Merge::kAdd);
  return total;
}

scheduling::Fitting start_fitting(const Subject& subject) {
  return {subject.get<read_demand>(), subject.get<read_supply>()};
}

}  // namespace

Subject::Subject(const Workload& judged, const Request& request, const Context& around, std::string_view recorded)
    : workload(judged),
      context(around),
      policy(around.policy),
      cluster(around.cluster),
      door(request.door),
      user(request.user),
      has_placeholders(request.has_placeholders),
      is_partial(request.is_partial),
      recorded_queue(recorded),
      facts_(1 + judged.pod_sets.size()) {
  all_metadata_.reserve(1 + workload.inner_metadata.size() + workload.pod_sets.size());
  all_metadata_.push_back(&workload.metadata);
  for (const Metadata& metadata : workload.inner_metadata) all_metadata_.push_back(&metadata);
  for (const PodSet& pods : workload.pod_sets) {
    if (pods.pod_template != workload.object && !pods.is_implied) all_metadata_.push_back(&pods.metadata);
  }
}

bool Subject::is_accepted_by_api_server() const {
  return door != Door::kFile && (*workload.object)["metadata"]["uid"].is_set();
}

bool Subject::runs_here() const { return kueue().cluster_queue == nullptr || !kueue().cluster_queue->runs_elsewhere; }

bool Subject::judges_nodes() const {
  if (cluster.nodes == nullptr || !runs_here()) return false;
  // Where nodes of any shape may come, only a pool that is known can rule something out.
  return cluster.pools != nullptr || !all_nodes_come_on_demand(*this);
}

const Placement* Subject::policy_queue(const PodSet& pods) const {
  const PolicyQueues& queues = get<find_policy_queues>();
  return queues.for_all != nullptr || queues.by_pod_set.empty() ? queues.for_all : queues.by_pod_set[position_of(pods)];
}

const FlavorOptions& Subject::flavor_options() const {
  // Without a queue, there is no need to read the Demand.
  static const FlavorOptions none;
  return kueue().sound ? fitting().flavor_options() : none;
}

const RuntimeClass* Subject::runtime_class(const PodSet& pods) const {
  const std::string_view name = pods.setting("runtimeClassName").string();
  return name.empty() ? nullptr : known<RuntimeClass>().find(name);
}

const Resources& Subject::scheduler_requests(const PodSet& pods) const {
  if (default_requests(*this).empty() && !pods.scheduler_requests) return requests(pods);
  return get<count_requests<CountedBy::kScheduler>>(pods);
}

const std::vector<Placement>& Subject::placements() const { return get<find_placements>(); }
const Placement* Subject::policy_queue() const { return get<find_policy_queues>().for_all; }
const KueueChain& Subject::kueue() const { return get<find_kueue_chain>(); }
const scheduling::Fitting& Subject::fitting() const { return get<start_fitting>(); }
const LabelExpression& Subject::outer_label_expression() const { return get<find_outer_label_expression>(); }
const Subject::ContainerDefaults& Subject::container_defaults() const { return get<find_container_defaults>(); }
const LabelRequest& Subject::label_request(const PodSet& pods) const { return get<read_label_request>(pods); }
const TopologyRequest& Subject::topology_request(const PodSet& pods) const { return get<find_topology_request>(pods); }
const Resources& Subject::requests(const PodSet& pods) const { return get<count_requests<CountedBy::kKueue>>(pods); }

}  // namespace usher::validators
