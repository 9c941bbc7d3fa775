#include <ranges>

#include "validators/node/on_demand.h"
#include "validators/node/tolerations.h"
#include "validators/queue/assignment.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"
#include "validators/topology/capacity.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

// A search that takes longer than this is given up, and the workload passes.
constexpr std::int64_t kMostDomainSteps = 200'000;

struct Shortfall {
  std::int64_t held = -1;
  std::string message;
  // What would fit, where that is known: so many pods, slices of so many, or these pods at a wider level.
  std::int64_t most_pods = 0;
  std::int64_t most_in_slice = 0;
  std::string_view wider_level;
  bool fits_if_spread = false;
  const KueueFlavor* flavor = nullptr;
};

Shortfall explain_shortfall(Capacity& capacity, const TopologyRequest& request, const KueueFlavor& flavor,
                            std::size_t depth, std::int64_t needed, std::int64_t held) {
  const Levels levels = flavor.topology->levels;
  for (const SliceLayer& layer : std::views::reverse(request.layers)) {
    const std::int64_t most = capacity.largest(1 + depth_of(layer.level, levels), *layer.size, false);
    if (most >= *layer.size || most == 0) continue;
    return {.held = held,
            .message = fmt::format("no {} holds a slice of {} of these pods (the largest holds {})",
                                   model::printable(layer.level), *layer.size, most),
            .most_in_slice = most};
  }
  if (capacity.largest(0, 1, false) == 0) {
    return {held, fmt::format("no node of flavor {} can take even one of these pods", quote(flavor.name))};
  }
  if (depth == 0) {
    return {held, fmt::format("the nodes of flavor {} hold only {} of these {} pods", quote(flavor.name), held, needed),
            held};
  }
  Shortfall shortfall{held,
                      fmt::format("no {} holds {} of these pods (the largest holds {})",
                                  model::printable(levels[depth - 1]), needed, held),
                      held};
  do {
    --depth;
  } while (depth > 0 && capacity.largest(depth, needed) < needed);
  if (depth > 0) {
    shortfall.message += fmt::format("; one {} does", model::printable(levels[depth - 1]));
    shortfall.wider_level = levels[depth - 1];
  }
  shortfall.fits_if_spread = depth > 0 || capacity.largest(0, needed) >= needed;
  return shortfall;
}

// Whether each pod of `other` is sure to take a place that one of `pods` could have had.
bool crowds_out(const Subject& subject, const PodSet& other, const PodSet& pods) {
  const auto is_matched = [&](const model::Resource& resource) {
    return model::amount_of(subject.requests(other), resource.name) >= resource.amount;
  };
  return &other != &pods && !other.unknown.tolerations && other.tolerations == pods.tolerations &&
         std::ranges::all_of(subject.requests(pods), is_matched) &&
         subject.selected_nodes(other).is_within(subject.selected_nodes(pods));
}

// The pods that compete with `pods` for the same domain, and for the flavor as a whole.
struct Rivals {
  std::int64_t in_domain = 0;
  std::int64_t in_flavor = 0;
};

// Without an assignment, only a slot that has no other flavor is sure to be in this one.
Rivals rivals_of(const Subject& subject, const FlavorSlot& own, const PodSet& pods, const KueueFlavor& flavor,
                 const Assignment* assignment) {
  constexpr std::size_t kMostSlotsCompared = 32;
  Rivals rivals;
  if (subject.workload.kueue.pods_admitted_alone) return rivals;
  const std::vector<FlavorSlot>& slots = subject.flavor_options().slots;
  for (const FlavorSlot& slot : std::span(slots).first(std::min(slots.size(), kMostSlotsCompared))) {
    const auto is_elsewhere = [&](const FlavorOption& option) {
      return option.objection == Objection::kNone && option.flavor != &flavor;
    };
    const bool bound_here = assignment != nullptr
                                ? (*assignment)[static_cast<std::size_t>(&slot - slots.data())] == &flavor
                                : slot.group == own.group && slot.obstacle() == FlavorSlot::Obstacle::kNone &&
                                      std::ranges::none_of(slot.options, is_elsewhere);
    if ((&slot != &own && !bound_here) || slot.members.size() > 2) continue;
    for (const PodSet* other : slot.members) {
      if (!crowds_out(subject, *other, pods)) continue;
      rivals.in_flavor += std::min(*other->least_admitted, Room::kMostPods);
      if (&slot == &own) rivals.in_domain = std::min(*other->least_admitted, Room::kMostPods);
    }
  }
  return rivals;
}

bool one_node_holds_group(const Subject& subject, const FlavorSlot& slot, const KueueFlavor& flavor) {
  const model::NodeIndex& index = *subject.cluster.nodes;
  model::NodeSet nodes = index.all();
  for (const auto& [key, value] : flavor.flavor->node_labels) index.keep_labelled(nodes, key, value);
  model::Resources total;
  for (const PodSet* pods : slot.members)
    merge(total, times(subject.requests(*pods), *pods->least_admitted), model::Merge::kAdd);
  for (const auto& [resource, amount] : total) index.keep_offering(nodes, resource, amount);
  return !nodes.empty();
}

// Nothing if the pods fit this flavor, or usher cannot tell.
std::optional<Shortfall> shortfall_in(const Subject& subject, const FlavorSlot& slot, const PodSet& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps,
                                      const Assignment* assignment = nullptr) {
  const model::NodeIndex& nodes = *subject.cluster.nodes;
  const model::NodeIndex::Domains* domains = model::find(nodes.topologies, flavor.flavor->topology);
  if (flavor.topology == nullptr || domains == nullptr || flavor.topology->levels.empty()) return std::nullopt;
  const Levels levels = flavor.topology->levels;
  const TopologyRequest& request = subject.topology_request(pods);
  if (domains->levels.size() != levels.size() + 1 || !has_all_levels(request, levels) ||
      layer_out_of_order(request, levels) != nullptr) {
    return std::nullopt;
  }

  std::int64_t needed = *pods.least_admitted;
  if (!request.layers.empty()) needed -= needed % *request.layers[0].size;
  const std::size_t depth = request.required == nullptr ? 0 : 1 + depth_of(request.required->text(), levels);
  Capacity capacity(subject, pods, flavor, *domains, steps);
  const Rivals rivals = rivals_of(subject, slot, pods, flavor, assignment);
  const std::int64_t together = needed + rivals.in_domain;
  if (const std::int64_t held = capacity.largest(depth, together); held < together) {
    Shortfall shortfall = explain_shortfall(capacity, request, flavor, depth, together, held);
    shortfall.most_pods -= rivals.in_domain;
    return shortfall;
  }
  if (slot.members.size() == 2 && depth == levels.size() && levels.back() == keys::kHostname &&
      !one_node_holds_group(subject, slot, flavor)) {
    return Shortfall{0,
                     fmt::format("no node of flavor {} holds the leader and its workers together", quote(flavor.name)),
                     needed - 1};
  }
  const std::int64_t all = needed + rivals.in_flavor;
  const std::int64_t held = all > together ? capacity.largest(0, all, false) : all;
  if (held >= all) return std::nullopt;
  return Shortfall{
      held,
      fmt::format("with the other pod sets it needs room for {} such pods, and the nodes of flavor {} hold {}", all,
                  quote(flavor.name), held),
      std::max<std::int64_t>(held - rivals.in_flavor, 1)};
}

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
  model::NodeSet nodes = subject.selected_nodes(pods);
  for (const auto& [key, value] : shortfall.flavor->flavor->node_labels)
    subject.cluster.nodes->keep_labelled(nodes, key, value);
  for (const model::Resource& resource : subject.requests(pods)) {
    advise_smaller_pods(subject, pods, resource.name, subject.cluster.nodes->largest(nodes, resource.name), report);
  }
  if (shortfall.held == 0) {
    if (const model::Taint* taint = Tolerations(subject, pods, Tolerations::SeenBy::kKueue).keep_tolerated(nodes)) {
      advise_toleration(pods, *taint, report);
    }
    for (const model::NodeRequirement& entry : pods.selector) advise_dropping(*entry.field, report);
    for (const model::NodeRequirement& entry :
         pods.affinity.empty() ? std::span<const model::NodeRequirement>() : pods.affinity[0].requirements)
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
  const model::ClusterQueue& queue = *subject.kueue().cluster_queue;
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
