#include "scheduling/quota_shortage.h"

#include <algorithm>
#include <functional>

#include "scheduling/assignment.h"

namespace usher::scheduling {
namespace {

void keep_scarcer(Scarcity& scarcity, const Resource& needed, const Quota& offered) {
  const double share = offered.most.approximate() / needed.amount.approximate();
  if (share < scarcity.share) scarcity = {scarcity.flavor, needed, offered, share};
}

// In the usable flavor that comes nearest to holding `total`.
Scarcity least_scarce(const FlavorSlot& slot, const Resources& total) {
  Scarcity best{.share = -1};
  for (const FlavorOption& option : slot.options) {
    if (option.objection != Objection::kNone) continue;
    Scarcity scarcity{.flavor = option.flavor};
    for (const Resource& resource : total) {
      if (const Quota* quota = quota_for(resource.name, *option.flavor->quotas))
        keep_scarcer(scarcity, resource, *quota);
    }
    if (scarcity.share > best.share) best = std::move(scarcity);
  }
  return best;
}

// Holds the slots' requests, added up, against all the flavors that any of them can use.
Scarcity joint_scarcity(const std::vector<const FlavorSlot*>& slots) {
  Scarcity scarcity;
  const FlavorSlot& first = *slots.front();
  for (const std::string& name : first.group->covered) {
    Resource needed{.name = name};
    for (const FlavorSlot* slot : slots) needed.amount = needed.amount + amount_of(slot->total, name);
    Quota offered{.resource = name};
    for (std::size_t i = 0; i < first.options.size(); ++i) {
      const auto may_use = [&](const FlavorSlot* slot) { return slot->options[i].objection == Objection::kNone; };
      if (std::ranges::none_of(slots, may_use)) continue;
      const Quota* quota = quota_for(name, *first.options[i].flavor->quotas);
      offered.most = offered.most + (quota != nullptr ? quota->most : Quantity::unlimited());
      if (quota != nullptr) offered.nominal = offered.nominal + quota->nominal;
    }
    if (!needed.amount.is_zero()) keep_scarcer(scarcity, needed, offered);
  }
  return scarcity;
}

// usher sees one pod of a group, and the others may be much smaller. Only their number is certain, and that a group
// has one leader at most.
void add_pod_group_shortage(const FlavorSlot& slot, std::int64_t size, std::vector<QuotaShortage>& shortages) {
  Resources total = slot.total;
  for (Resource& resource : total) resource.amount = resource.amount * (resource.name == "pods" ? size : size - 1);
  Scarcity best = least_scarce(slot, total);
  if (!best.lacking().is_zero()) shortages.push_back({QuotaShortage::Kind::kPodGroup, {&slot}, std::move(best)});
}

void add_shortages_in(const ResourceGroup& group, const Fitting& fitting, std::vector<QuotaShortage>& shortages) {
  using enum QuotaShortage::Kind;
  const Demand& demand = fitting.demand();
  std::vector<const FlavorSlot*> slots;
  slots.reserve(demand.pod_sets.size());
  std::vector<const FlavorSlot*> too_large;
  for (const FlavorSlot& slot : fitting.flavor_options().slots) {
    if (slot.group != &group || slot.options.empty() || slot.obstacle() != FlavorSlot::Obstacle::kNone) continue;
    slots.push_back(&slot);
    if (std::ranges::none_of(slot.options, [&](const FlavorOption& option) { return slot.could_get(option); })) {
      too_large.push_back(&slot);
    } else if (demand.pod_group_size) {
      add_pod_group_shortage(slot, *demand.pod_group_size, shortages);
    }
  }
  const bool go_together = slots.size() > 1 && !demand.pods_admitted_alone;
  const Scarcity joint = go_together ? joint_scarcity(slots) : Scarcity();
  const bool over_in_sum = !joint.lacking().is_zero();
  // Several pod sets that are too large for one quota are one fault.
  if (too_large.size() == 1 || (!too_large.empty() && !over_in_sum)) {
    for (const FlavorSlot* slot : too_large)
      shortages.push_back({kOneSlot, {slot}, least_scarce(*slot, slot->total), joint});
    return;
  }
  if (!go_together || (!over_in_sum && fit_together(slots))) return;
  std::ranges::stable_sort(slots, std::greater(),
                           [&](const FlavorSlot* slot) { return amount_of(slot->total, joint.needed.name); });
  shortages.push_back({over_in_sum ? kInSum : kNoChoice, std::move(slots), joint});
}

}  // namespace

std::vector<QuotaShortage> quota_shortages(const Fitting& fitting) {
  std::vector<QuotaShortage> shortages;
  if (fitting.flavor_options().slots.empty() || fitting.supply().queue->has_no_quota_at_all()) return shortages;
  for (const ResourceGroup& group : fitting.supply().queue->resource_groups)
    add_shortages_in(group, fitting, shortages);
  return shortages;
}

}  // namespace usher::scheduling
