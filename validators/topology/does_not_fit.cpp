#include "validators/node/on_demand.h"
#include "validators/node/tolerations.h"
#include "validators/queue/assignment.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"
#include "validators/topology/shortfall.h"

namespace usher::validators {
namespace {

// A search that takes longer than this is given up, and the workload passes.
constexpr std::int64_t kMostDomainSteps = 200'000;

void advise_on_shortfall(const Subject& subject, const PodSet& pods, const Shortfall& shortfall, Report& report) {
  const TopologyRequest& request = subject.topology_request(pods);
  if (!shortfall.wider_level.empty()) report.write(*request.required, shortfall.wider_level);
  if (shortfall.fits_if_spread) {
    report.remedy("let them spread, with " + entry_line(keys::kPreferredTopology, request.required->text()))
        .rename(*request.required, keys::kPreferredTopology);
  }
  if (shortfall.most_in_slice > 0 && request.slice_size != nullptr) {
    std::int64_t size = std::min<std::int64_t>(shortfall.most_in_slice, 4096);
    while (*pods.least_admitted % size != 0) --size;
    report.write(*request.slice_size, std::to_string(size));
  }
  advise_fewer_pods(subject, pods, shortfall.most_pods, report);
  NodeSet nodes = subject.selected_nodes(pods);
  subject.cluster.nodes->keep_labelled(nodes, shortfall.flavor->flavor->node_labels);
  for (const Resource& resource : subject.requests(pods)) {
    advise_smaller_pods(subject, pods, resource.name, subject.cluster.nodes->largest(nodes, resource.name), report);
  }
  if (shortfall.held == 0) {
    if (const Taint* taint = Tolerations(subject, pods, Tolerations::SeenBy::kKueue).keep_tolerated(nodes)) {
      advise_toleration(pods, *taint, report);
    }
    for (const NodeRequirement& entry : pods.selector) advise_dropping(*entry.field, report);
    for (const NodeRequirement& entry :
         pods.affinity.empty() ? std::span<const NodeRequirement>() : pods.affinity[0].requirements)
      advise_dropping(*entry.field, report);
  }
  report
      .remedy(
          fmt::format("ask an administrator for more or larger nodes in the flavor {}", quote(shortfall.flavor->name)))
      .needs_administrator();
}

void report_shortfall(const Subject& subject, const PodSet& pods, const Shortfall& shortfall, Report& report) {
  const TopologyRequest& request = subject.topology_request(pods);
  Finding& finding = report.warning(request.asked() != nullptr ? *request.asked() : *pods.pod_template,
                                    fmt::format("{} does not fit today's nodes, even if they are empty: {}",
                                                name_pods(subject.workload, pods), shortfall.message));
  finding.grows_with_request = true;
  finding.cause = shortfall.message;
  advise_on_shortfall(subject, pods, shortfall, report);
}

bool can_be_judged(const Subject& subject, const PodSet& pods) {
  return subject.topology_request(pods).sound && !subject.label_request(pods).clash &&
         !may_get_new_nodes(subject, pods);
}

// Each pod set fits some flavor, but Kueue may never give all of them one that fits at the same time.
void check_assignments(const Subject& subject, std::int64_t& steps, Report& report) {
  constexpr std::size_t kMostSlots = 18;
  const std::vector<FlavorSlot>& slots = subject.flavor_options().slots;
  const auto has_choice = [](const FlavorSlot& slot) { return slot.under_topology && slot.options.size() > 1; };
  const auto may_shrink = [](const PodSet& pods) { return pods.least_admitted != pods.count; };
  if (slots.size() > kMostSlots || std::ranges::none_of(slots, has_choice) ||
      std::ranges::any_of(subject.workload.pod_sets, may_shrink))
    return;
  const ClusterQueue& queue = *subject.kueue().cluster_queue;
  // One slot by itself comes to each of its flavors in turn.
  if (slots.size() == 1 ? !queue.avoids_borrowing : subject.workload.kueue.pods_admitted_alone) return;
  const auto first_misfit = [&](const Assignment& assignment) -> std::pair<const PodSet*, Shortfall> {
    for (std::size_t i = 0; i < slots.size(); ++i) {
      for (const PodSet* pods : slots[i].members) {
        if (!slots[i].under_topology || !can_be_judged(subject, *pods)) continue;
        std::optional<Shortfall> shortfall = shortfall_in(subject, slots[i], *pods, *assignment[i], steps, &assignment);
        if (!shortfall) continue;
        shortfall->flavor = assignment[i];
        return {pods, std::move(*shortfall)};
      }
    }
    return {};
  };
  std::pair<const PodSet*, Shortfall> nearest;
  for (const Assignment& assignment : assignments_tried(slots, queue)) {
    std::pair<const PodSet*, Shortfall> misfit = first_misfit(assignment);
    if (misfit.first == nullptr) return;
    if (misfit.second.held > nearest.second.held) nearest = std::move(misfit);
  }
  if (nearest.first == nullptr) return;
  nearest.second.message += "; Kueue tries no flavors with more room for the whole workload";
  report_shortfall(subject, *nearest.first, nearest.second, report);
}

bool check_pods_fit(const Subject& subject, const FlavorSlot& slot, const PodSet& pods, std::int64_t& steps,
                    Report& report) {
  if (!can_be_judged(subject, pods)) return true;
  Shortfall least;
  for (const FlavorOption& option : slot.options) {
    if (option.objection != Objection::kNone || !within_quota(slot.total, *option.flavor->quotas)) continue;
    std::optional<Shortfall> shortfall = shortfall_in(subject, slot, pods, *option.flavor, steps);
    if (!shortfall) return true;
    shortfall->flavor = option.flavor;
    if (shortfall->held > least.held) least = std::move(*shortfall);
  }
  if (least.held < 0) return true;
  report_shortfall(subject, pods, least, report);
  return false;
}

void check_does_not_fit(const Subject& subject, Report& report) {
  if (!subject.judges_nodes()) return;
  std::int64_t steps = kMostDomainSteps;
  for (const FlavorSlot& slot : subject.flavor_options().slots) {
    if (!slot.under_topology) continue;
    for (const PodSet* pods : slot.members) {
      // A leader and its workers have one fault between them.
      if (!check_pods_fit(subject, slot, *pods, steps, report)) break;
    }
  }
  if (report.findings().empty()) check_assignments(subject, steps, report);
}

}  // namespace

extern constinit const Rule kDoesNotFitRule{
    .id = "topology/does-not-fit",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .depends_on_queue = true,
    .summary = "Even empty, today's nodes could not hold the pod set or a slice at its level.",
    .explanation =
        "Quota is not room: a required level needs one domain that holds every pod, and pods are not split "
        "between nodes. The rule is silent where nodes come on demand or live elsewhere.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 4
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-required-topology: example.com/rack
+        kueue.x-k8s.io/podset-required-topology: example.com/block
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_does_not_fit,
};

}  // namespace usher::validators
