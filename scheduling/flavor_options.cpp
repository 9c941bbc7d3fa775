#include "scheduling/flavor_options.h"

#include <algorithm>
#include <map>

#include "scheduling/levels.h"
#include "scheduling/tolerations.h"

namespace usher::scheduling {
namespace {

using Members = std::vector<const PodSetDemand*>;

// Kueue holds against a flavor only the keys that the flavor sets.
const Requirement* unmet_by(const ResourceFlavor& flavor, const PodSetDemand& pods) {
  const auto is_unmet = [&](const Requirement* requirement) {
    const auto value = label_value(flavor.node_labels, requirement->key);
    return value && !requirement->admits(value);
  };
  if (const auto found = std::ranges::find_if(pods.selector, is_unmet); found != pods.selector.end()) return *found;
  const Requirement* first = nullptr;
  for (const NodeTerm& term : pods.affinity) {
    const auto found = std::ranges::find_if(term.labels, is_unmet);
    if (found == term.labels.end()) return nullptr;
    if (first == nullptr) first = *found;
  }
  return first;
}

Resources drawn_from(const ResourceGroup& group, const Members& members) {
  Resources total;
  total.reserve(group.covered.size());
  for (const std::string& resource : group.covered) {
    Quantity amount;
    for (const PodSetDemand* pods : members) {
      const Quantity each = resource == "pods" ? Quantity::units(1) : amount_of(pods->charges, resource);
      amount = amount + each * *pods->least_admitted;
    }
    if (!amount.is_zero()) total.push_back({resource, amount});
  }
  return total;
}

class OptionFinder {
 public:
  OptionFinder(const Demand& demand, const Supply& supply)
      : supply_(supply),
        implies_topology_(!supply.flavors.empty() && std::ranges::none_of(supply.flavors, [](const KueueFlavor& link) {
          return link.flavor->topology.empty();
        })) {
    found_.slots.reserve(demand.pod_sets.size());
  }

  void add(const Members& members) {
    const TopologyDemand& topology = members.front()->topology;
    // With a request that is in doubt, or made elsewhere, every flavor gets the benefit of the doubt.
    const bool judges_topology = topology.is_clear && !supply_.queue->runs_elsewhere;
    const bool under_topology = judges_topology && (topology.is_asked || implies_topology_);

    const std::size_t first_slot = found_.slots.size();
    for (const ResourceGroup& group : supply_.queue->resource_groups) {
      FlavorSlot slot{.members = members, .group = &group, .total = drawn_from(group, members)};
      if (slot.total.empty()) continue;
      // Counting pods is no request of the pod's, and any flavor can do that.
      const bool only_counts_pods = slot.total.size() == 1 && slot.total[0].name == "pods";
      slot.under_topology = under_topology && !only_counts_pods;
      slot.options.reserve(group.flavors.size());
      for (const KueueFlavor& link : supply_.flavors) {
        if (link.group == &group) slot.options.push_back(weigh(link, members, judges_topology && !only_counts_pods));
      }
      found_.slots.push_back(std::move(slot));
    }
    for (const PodSetDemand* pods : members) note_uncovered(*pods);
    if (under_topology) count_topology_flavors(members, std::span(found_.slots).subspan(first_slot));
  }

  FlavorOptions take() { return std::move(found_); }

 private:
  // Under topology, exactly one of the flavors that a pod set gets must have a Topology.
  void count_topology_flavors(const Members& members, std::span<const FlavorSlot> slots) {
    int possible = 0;
    int certain = 0;
    for (const FlavorSlot& slot : slots) {
      if (slot.options.empty() || slot.obstacle() != FlavorSlot::Obstacle::kNone) return;
      const auto offers = [&](bool topology) {
        return std::ranges::any_of(slot.options, [&](const FlavorOption& option) {
          return option.objection == Objection::kNone && option.flavor->flavor->topology.empty() != topology;
        });
      };
      possible += offers(true) ? 1 : 0;
      certain += offers(false) ? 0 : 1;
    }
    if (certain > 1 && members.size() == 1) found_.spanning_groups.push_back(members.front());
    const auto is_free = [](const PodSetDemand* pods) { return !pods->may_request_more && pods->charges.empty(); };
    if (possible == 0 && std::ranges::all_of(members, is_free)) found_.requesting_nothing.push_back(members.front());
    for (const PodSetDemand* pods : members) {
      if (certain == 1 && is_free(pods) && pods->kueue_requests.empty()) found_.empty_in_domains.push_back(pods);
    }
  }

  FlavorOption weigh(const KueueFlavor& link, const Members& members, bool judges_topology) const {
    for (const PodSetDemand* pods : members) {
      if (const Requirement* unmet = unmet_by(*link.flavor, *pods)) {
        return {.flavor = &link, .objection = Objection::kSelector, .pods = pods, .requirement = unmet};
      }
      const Tolerations tolerations(supply_, *pods, SeenBy::kKueue, link.flavor);
      for (const Taint& taint : link.flavor->taints) {
        if (tolerations.tolerate(taint)) continue;
        return {.flavor = &link, .objection = Objection::kTaint, .pods = pods, .taint = &taint};
      }
    }
    return {.flavor = &link,
            .objection = judges_topology ? topology_objection(link, members.front()->topology) : Objection::kNone};
  }

  Objection topology_objection(const KueueFlavor& link, const TopologyDemand& topology) const {
    const bool has_topology = !link.flavor->topology.empty();
    if (!topology.is_asked) return has_topology && !implies_topology_ ? Objection::kNeedsRequest : Objection::kNone;
    if (!has_topology) return Objection::kNoTopology;
    return link.topology == nullptr || has_all_levels(topology, link.topology->levels) ? Objection::kNone
                                                                                       : Objection::kLacksLevel;
  }

  void note_uncovered(const PodSetDemand& pods) {
    std::vector<std::string_view> uncovered;
    for (const Resource& resource : pods.charges) {
      const auto covers = [&](const ResourceGroup& group) { return contains(group.covered, resource.name); };
      if (!resource.amount.is_zero() && !std::ranges::any_of(supply_.queue->resource_groups, covers))
        uncovered.emplace_back(resource.name);
    }
    if (!uncovered.empty()) found_.uncovered.emplace_back(&pods, std::move(uncovered));
  }

  const Supply& supply_;
  bool implies_topology_;
  FlavorOptions found_;
};

// A queue lists every resource under every flavor, with a quota of 0 under those that are not meant for it.
bool has_some_of_each(const Resources& total, const FlavorQuotas& quotas) {
  return std::ranges::none_of(total, [&](const Resource& resource) {
    const Quota* quota = quota_for(resource.name, quotas);
    return quota != nullptr && quota->most.is_zero();
  });
}

}  // namespace

bool FlavorSlot::could_get(const FlavorOption& option) const {
  return option.objection == Objection::kNone && within_quota(total, *option.flavor->quotas);
}

FlavorSlot::Obstacle FlavorSlot::obstacle() const {
  const auto any = [&](auto holds) { return std::ranges::any_of(options, holds); };
  const auto any_with = [&](Objection objection, auto has_quota) {
    return any([&](const FlavorOption& option) {
      return option.objection == objection && has_quota(total, *option.flavor->quotas);
    });
  };
  // The flavors that the pods may use lack the quota, and one that has it only wants a topology request.
  if (any_with(Objection::kNeedsRequest, has_some_of_each) && !any_with(Objection::kNone, has_some_of_each))
    return Obstacle::kTopology;
  if (options.empty() || any([](const FlavorOption& option) { return option.objection == Objection::kNone; }))
    return Obstacle::kNone;
  const auto by_nodes = [](const FlavorOption& option) { return option.pods != nullptr; };
  if (std::ranges::all_of(options, by_nodes)) return Obstacle::kNodes;
  // A flavor with a Topology is there, and the pod's own selectors or tolerations rule it out.
  const bool only_lacks_topology =
      !any([](const FlavorOption& option) { return option.objection == Objection::kLacksLevel; });
  const bool shuns_topology =
      any([&](const FlavorOption& option) { return by_nodes(option) && !option.flavor->flavor->topology.empty(); });
  return under_topology && only_lacks_topology && shuns_topology ? Obstacle::kNodes : Obstacle::kTopology;
}

FlavorOptions find_flavor_options(const Demand& demand, const Supply& supply) {
  if (supply.queue == nullptr) return {};
  OptionFinder finder(demand, supply);
  std::map<std::string_view, Members> groups;
  for (const PodSetDemand& pods : demand.pod_sets) {
    if (pods.least_admitted.value_or(0) == 0) continue;
    if (pods.topology.group && pods.topology.level) {
      groups[*pods.topology.group].push_back(&pods);
    } else {
      finder.add({&pods});
    }
  }
  for (const auto& [name, members] : groups) finder.add(members);
  return finder.take();
}

const Quota* quota_for(std::string_view resource, const FlavorQuotas& quotas) {
  const auto found =
      std::ranges::find_if(quotas.quotas, [&](const Quota& quota) { return quota.resource == resource; });
  return found == quotas.quotas.end() ? nullptr : &*found;
}

bool within_quota(const Resources& total, const FlavorQuotas& quotas) {
  return std::ranges::all_of(total, [&](const Resource& resource) {
    const Quota* quota = quota_for(resource.name, quotas);
    return quota == nullptr || resource.amount <= quota->most;
  });
}

}  // namespace usher::scheduling
