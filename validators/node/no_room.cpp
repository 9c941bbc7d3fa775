#include "validators/gang/gang.h"
#include "validators/node/crowding.h"
#include "validators/node/room.h"
#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The pods of other sets that run at the same time, and each take a place that one of `pods` could have had.
std::int64_t pods_in_the_way(const Subject& subject, const PodSet& pods, const NodeFit& fit) {
  constexpr std::size_t kMostCompared = 32;
  if (subject.workload.pod_sets.size() > kMostCompared) return 0;
  std::int64_t count = 0;
  for (const PodSet& other : subject.workload.pod_sets) {
    const std::optional<NodeFit>& others = subject.node_fit(other);
    if (&other == &pods || !other.runs_together || !pods.runs_together || !others || others->usable.empty()) continue;
    const auto is_matched = [&](const Resource& one) { return amount_of(others->requests, one.name) >= one.amount; };
    // Kueue may send the second set on to another flavor.
    if (subject.kueue().flavors.size() > 1 || !std::ranges::all_of(fit.requests, is_matched) ||
        !others->usable.is_within(fit.usable))
      continue;
    count += pods_at_once(subject, other);
  }
  return count;
}

void advise_more_room(const Subject& subject, const PodSet& pods, const NodeFit& fit, const Crowding& crowding,
                      std::int64_t most, Report& report) {
  NodeSet tainted = fit.reachable;
  for (const auto& [resource, amount] : fit.requests) subject.cluster.nodes->keep_offering(tainted, resource, amount);
  if (const Taint* taint = Tolerations(subject, pods, Tolerations::SeenBy::kScheduler).keep_tolerated(tainted))
    advise_toleration(pods, *taint, report);
  if (crowding.field != nullptr && (*crowding.field)["whenUnsatisfiable"].exists())
    report.write((*crowding.field)["whenUnsatisfiable"], "ScheduleAnyway");
  advise_fewer_pods(subject, pods, most, report);
  if (const std::optional<Gang> gang = gang_of(subject, subject.workload.owner_of(pods));
      gang && gang->field->is_set()) {
    advise_smaller_gang(subject, subject.workload.owner_of(pods), *gang,
                        gang->minimum - (pods_at_once(subject, pods) - most), report);
  }
  report.remedy("ask an administrator for more nodes" + name_nodes(subject, pods, fit)).needs_administrator();
}

// The request of which the largest node holds the fewest.
std::string scarcest_request(const Subject& subject, const NodeFit& fit) {
  const auto held = [&](const Resource& one) {
    return subject.cluster.nodes->largest(fit.usable, one.name).holds(one.amount);
  };
  const auto scarcest = std::ranges::min_element(fit.requests, {}, held);
  return scarcest == fit.requests.end()
             ? "each node takes only so many pods"
             : fmt::format("each requests {} {}", scarcest->amount.text(), printable(scarcest->name));
}

void check_no_room(const Subject& subject, Report& report) {
  // Kueue may give each pod another flavor.
  if (!subject.judges_nodes() || (subject.workload.kueue.pods_admitted_alone && subject.kueue().flavors.size() > 1))
    return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<NodeFit>& fit = subject.node_fit(pods);
    if (!fit || fit->usable.empty()) continue;
    const std::int64_t own = pods_at_once(subject, pods);
    const Crowding alone =
        own > 1 || pods.setting("affinity").is_set() ? find_crowding(subject, pods, *fit, own) : Crowding{own};
    const bool is_crowded = alone.held < own + alone.rivals;
    const std::int64_t others = is_crowded ? alone.rivals : pods_in_the_way(subject, pods, *fit);
    const std::int64_t held = !is_crowded && others > 0
                                  ? Room(*subject.cluster.nodes, fit->usable, fit->requests).pods_held(own + others)
                                  : alone.held;
    if (held >= own + others) continue;
    report
        .warning(alone.field != nullptr ? *alone.field : *pods.pod_template,
                 fmt::format("{} needs {} at once, and the nodes{} hold only {} of them: {}",
                             others > 0 ? "the " + subject.workload.kind->name : name_pods(subject.workload, pods),
                             count_of(own + others, "pod"), name_nodes(subject, pods, *fit), held,
                             alone.cause.empty() ? scarcest_request(subject, *fit) : alone.cause))
        .grows_with_request = true;
    const PodSet& largest = own > 1 ? pods : *std::ranges::max_element(subject.workload.pod_sets, {}, &PodSet::count);
    advise_more_room(subject, largest, *subject.node_fit(subject.node_fit(largest) ? largest : pods), alone,
                     std::max<std::int64_t>(pods_at_once(subject, largest) - (own + others - held), 1), report);
    if (others > 0) return;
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
        "constraints, and ReadWriteOncePod claims. Pods that can run in turns are no fault.",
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
