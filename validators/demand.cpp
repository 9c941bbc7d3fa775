#include "validators/demand.h"

#include "scheduling/charges.h"
#include "validators/device/charges.h"
#include "validators/device/shares.h"
#include "validators/gang/gang.h"
#include "validators/node/constraints.h"
#include "validators/node/on_demand.h"
#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void read_node_selection(const Subject& subject, const PodSet& pods, PodSetDemand& demand) {
  const LabelRequest& labels = subject.label_request(pods);
  demand.contradicts_itself = labels.clash.has_value();
  for (const NodeRequirement& requirement : pods.selector) demand.selector.push_back(&requirement);
  if (labels.addition && labels.addition->field != nullptr) {
    demand.selector.push_back(&*labels.addition);
  } else if (labels.addition) {
    demand.default_label = &*labels.addition;
  }
  for (const AffinityTerm& written : pods.affinity) {
    scheduling::NodeTerm& term = demand.affinity.emplace_back();
    for (const NodeRequirement& requirement : written.requirements) term.labels.push_back(&requirement);
    for (const Value& field : written.match_fields->items()) term.fields.push_back(read_requirement(field));
  }
}

void read_for_nodes(const Subject& subject, const PodSet& pods, PodSetDemand& demand) {
  demand.at_once = pods_at_once(subject, pods);
  demand.requests = subject.scheduler_requests(pods);
  read_devices(subject, pods, demand);
  demand.gets_nodes_on_demand = may_get_new_nodes(subject, pods);
  demand.constraints = read_constraints(subject, pods);
  if (demand.at_once > 1 || pods.setting("affinity").is_set()) demand.spacing = read_spacing(subject, pods);
}

void read_for_kueue(const Subject& subject, const PodSet& pods, PodSetDemand& demand) {
  demand.kueue_requests = subject.requests(pods);
  demand.charges = scheduling::charges_for(demand.kueue_requests, subject.cluster.kueue_settings(),
                                           subject.policy.excluded_resource_prefixes);
  // Device claims and a RuntimeClass's overhead are requests that the template does not show.
  demand.may_request_more =
      pods.unknown.requests || (*pods.spec)["resourceClaims"].size() > 0 || (*pods.spec)["runtimeClassName"].is_set();
  charge_devices(subject, pods, demand);
  demand.topology = subject.topology_request(pods).demand();
  if (pods.unknown.metadata && !demand.topology.is_asked) demand.topology.is_clear = false;
}

}  // namespace

scheduling::Demand read_demand(const Subject& subject) {
  const Workload& workload = subject.workload;
  scheduling::Demand demand{.pods_admitted_alone = workload.kueue.pods_admitted_alone};
  if (workload.kind->is_pod() && demand.pods_admitted_alone)
    demand.pod_group_size = parse_size(workload.metadata.annotations[keys::kPodGroupCount].text());
  demand.pod_sets.reserve(workload.pod_sets.size());
  for (const PodSet& pods : workload.pod_sets) {
    PodSetDemand& own = demand.pod_sets.emplace_back();
    own.count = pods.count;
    own.least_admitted = pods.least_admitted;
    own.runs_together = pods.runs_together;
    own.tolerations = read_pod_tolerations(subject, pods);
    read_node_selection(subject, pods, own);
    if (subject.kueue().sound) read_for_kueue(subject, pods, own);
    if (subject.judges_nodes()) read_for_nodes(subject, pods, own);
  }
  return demand;
}

scheduling::Supply read_supply(const Subject& subject) {
  const KueueChain& chain = subject.kueue();
  const Metadata& queued = queued_metadata(subject.workload);
  // A prebuilt Workload, not the object, says what is admitted.
  const bool is_prebuilt =
      queued.labels.has(keys::kPrebuiltWorkload) || queued.annotations.has(keys::kPrebuiltWorkload);
  return {.queue = chain.sound && !is_prebuilt ? chain.cluster_queue : nullptr,
          .flavors = chain.flavors,
          .flavors_are_unknown = chain.is_named() && !chain.sound,
          .nodes = subject.judges_nodes() ? subject.cluster.nodes.get() : nullptr,
          .devices = subject.cluster.devices.get(),
          .pools = subject.cluster.pools.get(),
          .described_pools = subject.policy.nodes.pools,
          .daemons = subject.cluster.daemons ? *subject.cluster.daemons : std::span<const NodeDaemon>()};
}

}  // namespace usher::validators
