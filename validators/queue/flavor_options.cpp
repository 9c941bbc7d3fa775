#include "validators/queue/flavor_options.h"

#include <algorithm>
#include <map>

#include "base/keys.h"
#include "validators/node/tolerations.h"
#include "validators/subject.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

using Members = std::vector<const PodSet*>;

bool is_excluded(std::string_view resource, const Subject& subject) {
  const auto is_prefix = [&](std::string_view prefix) { return resource.starts_with(prefix); };
  const KueueSettings* settings = subject.cluster.kueue_settings();
  return std::ranges::any_of(subject.policy.excluded_resource_prefixes, is_prefix) ||
         (settings != nullptr && std::ranges::any_of(settings->excluded_prefixes, is_prefix));
}

bool needs_no_quota(std::string_view resource, const Subject& subject) {
  const KueueSettings* settings = subject.cluster.kueue_settings();
  return is_excluded(resource, subject) || (settings != nullptr && contains(settings->replaced_resources, resource));
}

// Kueue holds against a flavor only the keys that the flavor sets.
const NodeRequirement* unmet_by(const ResourceFlavor& flavor, const PodSet& pods, const LabelRequest& labels) {
  const auto is_unmet = [&](const NodeRequirement& requirement) {
    const auto value = label_value(flavor.node_labels, requirement.key);
    return value && !requirement.admits(value);
  };
  if (const auto found = std::ranges::find_if(pods.selector, is_unmet); found != pods.selector.end()) return &*found;
  if (labels.addition && labels.addition->field != nullptr && is_unmet(*labels.addition)) return &*labels.addition;
  const NodeRequirement* first = nullptr;
  for (const AffinityTerm& term : pods.affinity) {
    const auto found = std::ranges::find_if(term.requirements, is_unmet);
    if (found == term.requirements.end()) return nullptr;
    if (first == nullptr) first = &*found;
  }
  return first;
}

class OptionFinder {
 public:
  explicit OptionFinder(const Subject& subject)
      : subject_(subject),
        chain_(subject.kueue()),
        implies_topology_(!chain_.flavors.empty() && std::ranges::none_of(chain_.flavors, [](const KueueFlavor& link) {
          return link.flavor->topology.empty();
        })) {
    found_.slots.reserve(subject.workload.pod_sets.size());
  }

  void add(const Members& members) {
    const PodSet& first = *members.front();
    const TopologyRequest& request = subject_.topology_request(first);
    // With a request that is in doubt, or made elsewhere, every flavor gets the benefit of the doubt.
    const bool judges_topology = request.sound && !chain_.cluster_queue->runs_elsewhere &&
                                 (!first.unknown.metadata || request.asked() != nullptr);
    const bool under_topology = judges_topology && (request.asked() != nullptr || implies_topology_);

    const std::size_t first_slot = found_.slots.size();
    for (const ResourceGroup& group : chain_.cluster_queue->resource_groups) {
      FlavorSlot slot{.members = members, .group = &group, .total = drawn_from(group, members)};
      if (slot.total.empty()) continue;
      // Counting pods is no request of the pod's, and any flavor can do that.
      const bool only_counts_pods = slot.total.size() == 1 && slot.total[0].name == "pods";
      slot.under_topology = under_topology && !only_counts_pods;
      slot.options.reserve(group.flavors.size());
      for (const KueueFlavor& link : chain_.flavors) {
        if (link.group == &group) slot.options.push_back(weigh(link, members, judges_topology && !only_counts_pods));
      }
      found_.slots.push_back(std::move(slot));
    }
    for (const PodSet* pods : members) note_uncovered(*pods);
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
    if (possible == 0 &&
        std::ranges::all_of(members, [&](const auto* pods) { return surely_requests_nothing(*pods); })) {
      found_.requesting_nothing.push_back(members.front());
    }
  }

  Resources drawn_from(const ResourceGroup& group, const Members& members) const {
    Resources total;
    total.reserve(group.covered.size());
    for (const std::string& resource : group.covered) {
      Quantity amount;
      for (const PodSet* pods : members) {
        const Quantity each = resource == "pods" ? Quantity::units(1) : amount_of(subject_.requests(*pods), resource);
        amount = amount + each * *pods->least_admitted;
      }
      if (!amount.is_zero() && !needs_no_quota(resource, subject_)) total.push_back({resource, amount});
    }
    return total;
  }

  FlavorOption weigh(const KueueFlavor& link, const Members& members, bool judges_topology) const {
    for (const PodSet* pods : members) {
      if (const auto* unmet = unmet_by(*link.flavor, *pods, subject_.label_request(*pods))) {
        return {.flavor = &link, .objection = Objection::kSelector, .pods = pods, .requirement = unmet};
      }
      const Tolerations tolerations(subject_, *pods, Tolerations::SeenBy::kKueue, link.flavor);
      for (const Taint& taint : link.flavor->taints) {
        if (tolerations.tolerate(taint)) continue;
        return {.flavor = &link, .objection = Objection::kTaint, .pods = pods, .taint = &taint};
      }
    }
    return {.flavor = &link,
            .objection = judges_topology ? topology_objection(link, *members.front()) : Objection::kNone};
  }

  Objection topology_objection(const KueueFlavor& link, const PodSet& pods) const {
    const TopologyRequest& request = subject_.topology_request(pods);
    const bool has_topology = !link.flavor->topology.empty();
    if (request.asked() == nullptr)
      return has_topology && !implies_topology_ ? Objection::kNeedsRequest : Objection::kNone;
    if (!has_topology) return Objection::kNoTopology;
    return link.topology == nullptr || has_all_levels(request, link.topology->levels) ? Objection::kNone
                                                                                      : Objection::kLacksLevel;
  }

  void note_uncovered(const PodSet& pods) {
    std::vector<std::string_view> uncovered;
    for (const Resource& resource : subject_.requests(pods)) {
      const auto covers = [&](const ResourceGroup& group) { return contains(group.covered, resource.name); };
      if (!resource.amount.is_zero() && !std::ranges::any_of(chain_.cluster_queue->resource_groups, covers) &&
          !needs_no_quota(resource.name, subject_)) {
        uncovered.emplace_back(resource.name);
      }
    }
    if (!uncovered.empty()) found_.uncovered.emplace_back(&pods, std::move(uncovered));
  }

  // Device claims and a RuntimeClass's overhead are requests that the template does not show.
  bool surely_requests_nothing(const PodSet& pods) const {
    const Value& spec = *pods.spec;
    const auto is_ignored = [&](const Resource& resource) { return is_excluded(resource.name, subject_); };
    return !pods.unknown.requests && std::ranges::all_of(subject_.requests(pods), is_ignored) &&
           spec["resourceClaims"].size() == 0 && !spec["runtimeClassName"].is_set();
  }

  const Subject& subject_;
  const KueueChain& chain_;
  bool implies_topology_;
  FlavorOptions found_;
};

}  // namespace

FlavorSlot::Obstacle FlavorSlot::obstacle() const {
  const auto any = [&](auto holds) { return std::ranges::any_of(options, holds); };
  const auto by_nodes = [](const FlavorOption& option) { return option.pods != nullptr; };
  if (options.empty() || any([](const FlavorOption& option) { return option.objection == Objection::kNone; }))
    return Obstacle::kNone;
  if (std::ranges::all_of(options, by_nodes)) return Obstacle::kNodes;
  // A flavor with a Topology is there, and the pod's own selectors or tolerations rule it out.
  const bool only_lacks_topology =
      !any([](const FlavorOption& option) { return option.objection == Objection::kLacksLevel; });
  const bool shuns_topology =
      any([&](const FlavorOption& option) { return by_nodes(option) && !option.flavor->flavor->topology.empty(); });
  return under_topology && only_lacks_topology && shuns_topology ? Obstacle::kNodes : Obstacle::kTopology;
}

FlavorOptions find_flavor_options(const Subject& subject) {
  const Metadata& queued = queued_metadata(subject.workload);
  // A prebuilt Workload, not the object, says what is admitted.
  if (!subject.kueue().sound || queued.labels.has(keys::kPrebuiltWorkload) ||
      queued.annotations.has(keys::kPrebuiltWorkload)) {
    return {};
  }
  OptionFinder finder(subject);
  std::map<std::string_view, Members> groups;
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (pods.least_admitted.value_or(0) == 0) continue;
    const TopologyRequest& request = subject.topology_request(pods);
    if (request.group != nullptr && request.level() != nullptr) {
      groups[request.group->text()].push_back(&pods);
    } else {
      finder.add({&pods});
    }
  }
  for (const auto& [name, members] : groups) finder.add(members);
  return finder.take();
}

const Quota* quota_for(std::string_view resource, const FlavorQuotas& quotas) {
  const auto found =
      std::ranges::find_if(quotas.quotas, [&](const Quota& quota) { return same_text(quota.resource, resource); });
  return found == quotas.quotas.end() ? nullptr : &*found;
}

bool within_quota(const Resources& total, const FlavorQuotas& quotas) {
  return std::ranges::all_of(total, [&](const Resource& resource) {
    const Quota* quota = quota_for(resource.name, quotas);
    return quota == nullptr || resource.amount <= quota->most;
  });
}

}  // namespace usher::validators
