#include "validators/subject.h"

#include "base/keys.h"
#include "validators/label/node_match.h"

namespace usher::validators {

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
      pod_facts_(judged.pod_sets.size()) {
  all_metadata_.reserve(1 + workload.inner_metadata.size() + workload.pod_sets.size());
  all_metadata_.push_back(&workload.metadata);
  for (const Metadata& metadata : workload.inner_metadata) all_metadata_.push_back(&metadata);
  for (const PodSet& pods : workload.pod_sets) {
    if (pods.pod_template != workload.object && !pods.is_implied) all_metadata_.push_back(&pods.metadata);
  }
}

Subject::PodFacts& Subject::facts_of(const PodSet& pods) const {
  return pod_facts_[static_cast<std::size_t>(&pods - workload.pod_sets.data())];
}

bool Subject::is_accepted_by_api_server() const {
  return door != Door::kFile && (*workload.object)["metadata"]["uid"].is_set();
}

const std::vector<Subject::SchemaRoot>& Subject::schema_roots() const {
  if (schema_roots_) return *schema_roots_;
  std::vector<SchemaRoot>& roots = schema_roots_.emplace();
  if (workload.kind->is_built_into_kubernetes() && is_accepted_by_api_server()) return roots;
  const auto add_object = [&](const Value& object, const Kind& kind) {
    const schema::Type* type = schema::type_of(object["apiVersion"].text(), object["kind"].text());
    using enum schema::Decoder;
    if (type != nullptr) roots.push_back({&object, type, kind.is_built_into_kubernetes() ? kKubernetes : kCrd});
    return type != nullptr;
  };
  if (workload.kind->wraps_objects()) add_object(*workload.object, *workload.kind);
  for (const Owner& owner : workload.owners) {
    if (add_object(*owner.object, *owner.kind)) continue;
    for (const PodSet& pods : workload.pod_sets_of(owner)) {
      if (pods.is_whole_template && pods.spec->is_object())
        roots.push_back({pods.spec, &schema::type_named("PodSpec")});
    }
  }
  return roots;
}

const schema::Comparison& Subject::schema_comparison() const {
  if (schema_comparison_) return *schema_comparison_;
  schema_comparison_.emplace();
  for (const SchemaRoot& root : schema_roots()) schema_comparison_->add(*root.value, *root.type, root.decoder);
  return *schema_comparison_;
}

bool Subject::runs_here() const { return kueue().cluster_queue == nullptr || !kueue().cluster_queue->runs_elsewhere; }

const std::vector<Placement>& Subject::placements() const {
  if (!placements_) placements_ = place(workload, user, context, recorded_queue);
  return *placements_;
}

const Placement* Subject::policy_queue() const {
  if (policy_queue_) return *policy_queue_;
  const Placement* for_all = nullptr;
  for (const Placement& placement : placements()) {
    if (placement.source != Placement::Source::kPolicy || placement.queue == nullptr) continue;
    (placement.pods == nullptr ? for_all : facts_of(*placement.pods).policy_queue) = &placement;
  }
  return policy_queue_.emplace(for_all);
}

const Placement* Subject::policy_queue(const PodSet& pods) const {
  const Placement* for_all = policy_queue();
  return for_all != nullptr ? for_all : facts_of(pods).policy_queue;
}

const KueueChain& Subject::kueue() const {
  if (!kueue_) kueue_ = follow_kueue_chain(workload, cluster, door);
  return *kueue_;
}

bool Subject::judges_nodes() const {
  if (cluster.nodes == nullptr || policy.nodes.all_on_demand) return false;
  const ClusterQueue* queue = kueue().cluster_queue;
  return queue == nullptr || (!queue->nodes_come_later && !queue->runs_elsewhere);
}

const FlavorOptions& Subject::flavor_options() const {
  if (!flavor_options_) flavor_options_ = find_flavor_options(*this);
  return *flavor_options_;
}

const LabelExpression& Subject::outer_label_expression() const {
  if (!outer_label_expression_) {
    outer_label_expression_ = read_label_expression(workload.metadata.annotations[keys::kLabelExpression]);
  }
  return *outer_label_expression_;
}

const LabelRequest& Subject::label_request(const PodSet& pods) const {
  auto& known = facts_of(pods).label_request;
  return known ? *known : known.emplace(read_label_request(*this, pods));
}

const TopologyRequest& Subject::topology_request(const PodSet& pods) const {
  auto& known = facts_of(pods).topology_request;
  return known ? *known : known.emplace(read_topology_request(pods));
}

const RuntimeClass* Subject::runtime_class(const PodSet& pods) const {
  const std::string_view name = pods.setting("runtimeClassName").string();
  return name.empty() ? nullptr : known<RuntimeClass>().find(name);
}

const Subject::ContainerDefaults& Subject::container_defaults() const {
  if (container_defaults_) return *container_defaults_;
  ContainerDefaults& defaults = container_defaults_.emplace(ContainerDefaults{});
  for (const auto& [name, range] : known<LimitRange>().all()) {
    for (const LimitRange::Item& item : range->items) {
      merge(defaults.requests, item.default_requests, Merge::kSmaller);
      merge(defaults.limits, item.default_limits, Merge::kSmaller);
    }
  }
  return defaults;
}

const Resources& Subject::default_requests() const {
  // An unread LimitRange may ask for next to nothing of these. Of other resources, a container requests its limit.
  static const Resources if_unread{{"cpu"}, {"memory"}, {"ephemeral-storage"}};
  return cluster.live && !known<LimitRange>() ? if_unread : container_defaults().requests;
}

Resources Subject::requests_of(const PodSet& pods, CountedBy counted_by) const {
  Resources total = pod_requests(pods, default_requests(), counted_by);
  const RuntimeClass* runtime = runtime_class(pods);
  if (runtime != nullptr && (*pods.spec)["overhead"].size() == 0) merge(total, runtime->overhead, Merge::kAdd);
  return total;
}

const Resources& Subject::requests(const PodSet& pods) const {
  auto& requests = facts_of(pods).requests;
  return requests ? *requests : requests.emplace(requests_of(pods, CountedBy::kKueue));
}

const Resources& Subject::scheduler_requests(const PodSet& pods) const {
  if (default_requests().empty() && !pods.scheduler_requests) return requests(pods);
  auto& requests = facts_of(pods).scheduler_requests;
  return requests ? *requests : requests.emplace(requests_of(pods, CountedBy::kScheduler));
}

const std::optional<NodeFit>& Subject::node_fit(const PodSet& pods) const {
  auto& fit = facts_of(pods).node_fit;
  return fit ? *fit : fit.emplace(find_node_fit(*this, pods));
}

const NodeSet& Subject::selected_nodes(const PodSet& pods) const {
  auto& nodes = facts_of(pods).selected_nodes;
  return nodes ? *nodes : nodes.emplace(nodes_selected_by(*cluster.nodes, pods, label_request(pods)));
}

}  // namespace usher::validators
