#include "scheduling/room.h"
#include "validators/device/shortage.h"
#include "validators/gang/gang.h"
#include "validators/node/constraints.h"
#include "validators/node/misfit.h"
#include "validators/node/nearest_pool.h"
#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void advise_more_room(const Subject& subject, const PodSet& pods, const NodeFit& fit, const Blame& cause,
                      std::int64_t most, Report& report) {
  const PodSetDemand& demand = subject.demand(pods);
  NodeSet tainted = fit.reachable;
  for (const auto& [resource, amount] : demand.requests)
    subject.cluster.nodes->keep_offering(tainted, resource, amount);
  if (const Taint* taint = fit.tolerations(subject.fitting().supply(), demand).keep_tolerated(tainted))
    advise_toleration(pods, *taint, report);
  if ((*cause.field)["whenUnsatisfiable"].exists()) report.write((*cause.field)["whenUnsatisfiable"], "ScheduleAnyway");
  advise_fewer_pods(subject, pods, most, report);
  if (const std::optional<Gang> gang = gang_of(subject, subject.workload.owner_of(pods));
      gang && gang->field->is_set()) {
    advise_smaller_gang(subject, subject.workload.owner_of(pods), *gang,
                        gang->minimum - (pods_at_once(subject, pods) - most), report);
  }
}

// The request of which the largest node holds the fewest.
std::string scarcest_request(const Subject& subject, const PodSetDemand& pods, const NodeFit& fit,
                             std::int64_t needed) {
  const Resources& requests = pods.requests;
  if (!pods.devices.empty() &&
      scheduling::Room(*subject.cluster.nodes, fit.usable, requests).pods_held(needed) >= needed)
    return "each needs " + describe_devices(pods.devices);
  const auto held = [&](const Resource& one) {
    return subject.cluster.nodes->largest(fit.usable, one.name).holds(one.amount);
  };
  const auto scarcest = std::ranges::min_element(requests, {}, held);
  return scarcest == requests.end()
             ? "each node takes only so many pods"
             : fmt::format("each requests {} {}", scarcest->amount.text(), printable(scarcest->name));
}

// What stops the pool that holds the most.
std::string bound_of_pool(const scheduling::Crowding& crowding) {
  const std::string pool = name_pool(*crowding.pool) + (crowding.pools > 1 ? ", the largest," : "");
  if (crowding.limit != nullptr)
    return fmt::format("{} has a limit of {} {}", pool, crowding.limit->amount.text(), printable(crowding.limit->name));
  return fmt::format("{} has at most {}", pool, count_of(crowding.pool->most_nodes.value_or(0), "node"));
}

void report_crowding(const Subject& subject, const PodSet& pods, const scheduling::Crowding& crowding, Report& report) {
  const NodeFit& fit = *subject.fitting().node_fit(subject.demand(pods));
  Blame cause = crowding.spacing != nullptr ? blame(pods, crowding) : Blame{pods.pod_template};
  if (crowding.pool != nullptr) cause.words += (cause.words.empty() ? "" : ", and ") + bound_of_pool(crowding);
  if (cause.words.empty()) cause.words = scarcest_request(subject, subject.demand(pods), fit, crowding.needed());
  const std::string nodes = crowding.pools > 0 ? " that could ever take them" : name_nodes(subject, pods, fit);
  report
      .warning(*cause.field, fmt::format("{} needs {} at once, and the nodes{} hold only {} of them: {}",
                                         crowding.rivals > 0 ? "the " + subject.workload.kind->name
                                                             : name_pods(subject.workload, pods),
                                         count_of(crowding.needed(), "pod"), nodes, crowding.held, cause.words))
      .grows_with_request = true;
  const PodSet& largest =
      crowding.own > 1 ? pods : *std::ranges::max_element(subject.workload.pod_sets, {}, &PodSet::count);
  const std::optional<NodeFit>& its_fit = subject.fitting().node_fit(subject.demand(largest));
  const std::int64_t most = subject.demand(largest).at_once - (crowding.needed() - crowding.held);
  advise_more_room(subject, largest, its_fit ? *its_fit : fit, cause, std::max<std::int64_t>(most, 1), report);
  report
      .remedy(crowding.pool != nullptr
                  ? fmt::format("ask an administrator to let {} grow by {}", name_pool(*crowding.pool),
                                count_of(crowding.needed() - crowding.held, "such pod"))
                  : "ask an administrator for more nodes" + name_nodes(subject, pods, fit))
      .needs_administrator();
}

void check_no_room(const Subject& subject, Report& report) {
  if (!subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<scheduling::Crowding> crowding = find_crowding(subject.fitting(), subject.demand(pods));
    if (!crowding) continue;
    report_crowding(subject, pods, *crowding, report);
    // Its rivals would report the same shortage.
    if (crowding->rivals > 0) return;
  }
}

}  // namespace

extern constinit const Rule kNoRoomRule{
    .id = "node/no-room",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .depends_on_queue = true,
    .summary = "Pods that must run together do not fit the nodes together.",
    .explanation =
        "That is an Indexed Job with all its pods at once, a training job's roles, a gang, or the replicas of a "
        "service. "
        "usher counts the nodes' size, host ports, required affinity and anti-affinity among the pods, spread "
        "constraints, and ReadWriteOncePod claims. Each pool counts as grown to its limit. Pods that can run in turns "
        "are no fault.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   completionMode: Indexed
-  parallelism: 6
-  completions: 6
+  parallelism: 4
+  completions: 4
   template:
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_no_room,
};

}  // namespace usher::validators
