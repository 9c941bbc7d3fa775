#include <ranges>

#include "validators/label/node_match.h"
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
  std::string hint;
};

Shortfall explain_shortfall(Capacity& capacity, const TopologyRequest& request, const KueueFlavor& flavor,
                            std::size_t depth, std::int64_t needed, std::int64_t held) {
  const Levels levels = flavor.topology->levels;
  for (const SliceLayer& layer : std::views::reverse(request.layers)) {
    const std::int64_t most = capacity.largest(1 + depth_of(layer.level, levels), *layer.size, false);
    if (most >= *layer.size || most == 0) continue;
    return {held,
            fmt::format("no {} holds a slice of {} of these pods (the largest holds {})", model::printable(layer.level),
                        *layer.size, most),
            fmt::format("make the slices {} at most, or give them a wider level", count_of(most, "pod"))};
  }
  if (capacity.largest(0, 1, false) == 0) {
    return {held, fmt::format("no node of flavor {} can take even one of these pods", quote(flavor.name)),
            "lower the pod's requests, or check its selectors and tolerations against those nodes"};
  }
  if (depth == 0) {
    return {held, fmt::format("the nodes of flavor {} hold only {} of these {} pods", quote(flavor.name), held, needed),
            "ask for fewer or smaller pods"};
  }
  Shortfall shortfall{held,
                      fmt::format("no {} holds {} of these pods (the largest holds {})",
                                  model::printable(levels[depth - 1]), needed, held),
                      fmt::format("ask for {} at most, or for smaller ones", count_of(held, "pod"))};
  do {
    --depth;
  } while (depth > 0 && capacity.largest(depth, needed) < needed);
  if (depth > 0) {
    shortfall.message += fmt::format("; one {} does", model::printable(levels[depth - 1]));
    shortfall.hint += "; or write\n" + entry_line(keys::kRequiredTopology, levels[depth - 1]);
  } else if (capacity.largest(0, needed) >= needed) {
    shortfall.hint += "; or let them spread, with\n" + entry_line(keys::kPreferredTopology, request.required->text());
  }
  return shortfall;
}

// Whether each pod of `other` is sure to take a place that one of `pods` could have had.
bool crowds_out(const Subject& subject, const PodSet& other, const PodSet& pods) {
  const auto is_matched = [&](const model::Resource& resource) {
    return model::amount_of(subject.requests(other), resource.name) >= resource.amount;
  };
  return &other != &pods && other.complete && other.tolerations == pods.tolerations &&
         std::ranges::all_of(subject.requests(pods), is_matched) &&
         (subject.selected_nodes(other) & ~subject.selected_nodes(pods)).none();
}

// The pods that compete with `pods` for the same domain, and for the flavor as a whole.
struct Rivals {
  std::int64_t in_domain = 0;
  std::int64_t in_flavor = 0;
};

Rivals rivals_of(const Subject& subject, const FlavorSlot& own, const PodSet& pods, const KueueFlavor& flavor) {
  constexpr std::size_t kMostSlotsCompared = 32;
  Rivals rivals;
  const std::vector<FlavorSlot>& slots = subject.flavor_options().slots;
  for (const FlavorSlot& slot : std::span(slots).first(std::min(slots.size(), kMostSlotsCompared))) {
    const auto is_elsewhere = [&](const FlavorOption& option) {
      return option.objection == Objection::kNone && option.flavor != &flavor;
    };
    const bool bound_here = slot.group == own.group && slot.obstacle() == FlavorSlot::Obstacle::kNone &&
                            std::ranges::none_of(slot.options, is_elsewhere);
    if ((&slot != &own && !bound_here) || slot.members.size() > 2) continue;
    for (const PodSet* other : slot.members) {
      if (!crowds_out(subject, *other, pods)) continue;
      rivals.in_flavor += std::min(*other->least_admitted, Capacity::kMostPods);
      if (&slot == &own) rivals.in_domain = std::min(*other->least_admitted, Capacity::kMostPods);
    }
  }
  return rivals;
}

// Nothing if the pods fit this flavor, or usher cannot tell.
std::optional<Shortfall> shortfall_in(const Subject& subject, const FlavorSlot& slot, const PodSet& pods,
                                      const KueueFlavor& flavor, std::int64_t& steps) {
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
  Capacity capacity(nodes, *domains, flavor, {pods, subject.requests(pods), subject.selected_nodes(pods), request},
                    steps);
  const Rivals rivals = rivals_of(subject, slot, pods, flavor);
  const std::int64_t together = needed + rivals.in_domain;
  if (const std::int64_t held = capacity.largest(depth, together); held < together) {
    return explain_shortfall(capacity, request, flavor, depth, together, held);
  }
  const std::int64_t all = needed + rivals.in_flavor;
  const std::int64_t held = all > together ? capacity.largest(0, all, false) : all;
  if (held >= all) return std::nullopt;
  return Shortfall{
      held,
      fmt::format("with the other pod sets it needs room for {} such pods, and the nodes of flavor {} hold {}", all,
                  quote(flavor.name), held),
      "ask for fewer or smaller pods"};
}

bool check_pods_fit(const Subject& subject, const FlavorSlot& slot, const PodSet& pods, std::int64_t& steps,
                    Report& report) {
  const TopologyRequest& request = subject.topology_request(pods);
  if (!request.sound || subject.label_request(pods).clash) return true;
  Shortfall least;
  for (const FlavorOption& option : slot.options) {
    if (option.objection != Objection::kNone || !within_quota(slot.total, *option.flavor->quotas)) continue;
    std::optional<Shortfall> shortfall = shortfall_in(subject, slot, pods, *option.flavor, steps);
    if (!shortfall) return true;
    if (shortfall->held > least.held) least = std::move(*shortfall);
  }
  if (least.held < 0) return true;
  report
      .warning(request.asked() != nullptr ? *request.asked() : *pods.pod_template,
               fmt::format("{} does not fit today's nodes, even if they are empty: {}",
                           name_pods(subject.workload, pods), least.message),
               least.hint)
      .grows_with_request = true;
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
