#include "scheduling/topology_shortfall.h"

#include <algorithm>

#include "scheduling/domain_fit.h"

namespace usher::scheduling {
namespace {

// A search that takes longer than this is given up, and the workload passes.
constexpr std::int64_t kMostDomainSteps = 200'000;

bool can_be_judged(const PodSetDemand& pods) { return !pods.contradicts_itself && !pods.gets_nodes_on_demand; }

// Nothing if some flavor with quota holds the pods.
std::optional<Shortfall> least_shortfall(const Fitting& fitting, const FlavorSlot& slot, const PodSetDemand& pods,
                                         std::int64_t& steps) {
  std::optional<Shortfall> least;
  for (const FlavorOption& option : slot.options) {
    if (!slot.could_get(option)) continue;
    std::optional<Shortfall> shortfall = shortfall_in(fitting, slot, pods, *option.flavor, steps);
    if (!shortfall) return std::nullopt;
    if (!least || shortfall->held > least->held) least = std::move(shortfall);
  }
  return least;
}

std::optional<Shortfall> first_shortfall(const Fitting& fitting, const Assignment& assignment, std::int64_t& steps) {
  const std::vector<FlavorSlot>& slots = fitting.flavor_options().slots;
  for (std::size_t i = 0; i < slots.size(); ++i) {
    for (const PodSetDemand* pods : slots[i].members) {
      if (!slots[i].under_topology || !can_be_judged(*pods)) continue;
      if (auto shortfall = shortfall_in(fitting, slots[i], *pods, *assignment[i], steps, &assignment)) return shortfall;
    }
  }
  return std::nullopt;
}

// Each pod set fits some flavor, but Kueue may never give all of them one that fits at the same time.
std::optional<Shortfall> shortfall_of_assignments(const Fitting& fitting, std::int64_t& steps) {
  constexpr std::size_t kMostSlots = 18;
  const std::vector<FlavorSlot>& slots = fitting.flavor_options().slots;
  const auto has_choice = [](const FlavorSlot& slot) { return slot.under_topology && slot.options.size() > 1; };
  const auto may_shrink = [](const PodSetDemand& pods) { return pods.least_admitted != pods.count; };
  if (slots.size() > kMostSlots || std::ranges::none_of(slots, has_choice) ||
      std::ranges::any_of(fitting.demand().pod_sets, may_shrink))
    return std::nullopt;
  const ClusterQueue& queue = *fitting.supply().queue;
  // One slot by itself comes to each of its flavors in turn.
  if (slots.size() == 1 ? !queue.avoids_borrowing : fitting.demand().pods_admitted_alone) return std::nullopt;
  std::optional<Shortfall> nearest;
  for (const Assignment& assignment : assignments_tried(slots, queue)) {
    std::optional<Shortfall> shortfall = first_shortfall(fitting, assignment, steps);
    if (!shortfall) return std::nullopt;
    if (!nearest || shortfall->held > nearest->held) nearest = std::move(shortfall);
  }
  if (nearest) nearest->by_order_of_flavors = true;
  return nearest;
}

}  // namespace

std::vector<Shortfall> topology_shortfalls(const Fitting& fitting) {
  std::vector<Shortfall> shortfalls;
  if (fitting.supply().nodes == nullptr) return shortfalls;
  std::int64_t steps = kMostDomainSteps;
  for (const FlavorSlot& slot : fitting.flavor_options().slots) {
    for (const PodSetDemand* pods : slot.members) {
      if (!slot.under_topology || !can_be_judged(*pods)) continue;
      std::optional<Shortfall> shortfall = least_shortfall(fitting, slot, *pods, steps);
      if (!shortfall) continue;
      shortfalls.push_back(std::move(*shortfall));
      // A leader and its workers have one fault between them.
      break;
    }
  }
  if (!shortfalls.empty()) return shortfalls;
  if (auto shortfall = shortfall_of_assignments(fitting, steps)) shortfalls.push_back(std::move(*shortfall));
  return shortfalls;
}

}  // namespace usher::scheduling
