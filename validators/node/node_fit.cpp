#include "validators/node/node_fit.h"

#include "validators/node/on_demand.h"
#include "validators/node/tolerations.h"
#include "validators/queue/tree/claims.h"
#include "validators/rule_kit.h"
#include "view/volumes.h"

namespace usher::validators {
namespace {

// Finding a pod set's slots is a search, so a workload with very many has its pods judged without flavors.
constexpr std::size_t kMostSlots = 64;

std::span<const FlavorSlot> slots_of(const Subject& subject) {
  const std::vector<FlavorSlot>& slots = subject.flavor_options().slots;
  return std::span(slots).first(slots.size() > kMostSlots ? 0 : slots.size());
}

bool could_get(const FlavorSlot& slot, const FlavorOption& option) {
  return option.objection == Objection::kNone && within_quota(slot.total, *option.flavor->quotas);
}

// The first flavor with quota, since Kueue does not look at its nodes. Null where Kueue does, and so may go on to
// the next. Nothing if no flavor takes the pods.
std::optional<const KueueFlavor*> first_flavor(const FlavorSlot& slot, const ClusterQueue& queue) {
  std::optional<const KueueFlavor*> first;
  for (const FlavorOption& option : slot.options) {
    if (!could_get(slot, option)) continue;
    if (first && slot.under_topology) return nullptr;
    const bool borrows = std::ranges::any_of(slot.total, [&](const Resource& resource) {
      const Quota* quota = quota_for(resource.name, *option.flavor->quotas);
      return quota != nullptr && resource.amount > quota->nominal;
    });
    if (!slot.under_topology && (!borrows || !queue.avoids_borrowing)) return option.flavor;
    if (!first) first = option.flavor;
  }
  return first;
}

class FitFinder {
 public:
  FitFinder(const Subject& subject, const PodSet& pods, std::vector<const KueueFlavor*> flavors)
      : subject_(subject), pods_(pods), index_(*subject.cluster.nodes) {
    fit_.flavors = std::move(flavors);
  }

  NodeFit find() {
    fit_.reachable = subject_.selected_nodes(pods_);
    narrowed(pods_.selector.empty() ? pods_.setting("affinity") : *pods_.selector.front().field,
             [] { return std::string("its nodeSelector and affinity"); });
    follow_labels();
    fit_.selected = fit_.reachable;
    for (const Value& volume : (*pods_.spec)["volumes"].items()) follow_volume(volume);
    follow_topology_keys();

    fit_.tolerated = fit_.reachable;
    Tolerations(subject_, pods_, Tolerations::SeenBy::kScheduler,
                fit_.flavors.size() == 1 ? fit_.flavors[0]->flavor : nullptr)
        .keep_tolerated(fit_.tolerated);
    fit_.requests = subject_.scheduler_requests(pods_);
    // Another scheduler may hand out shares of a device that no node lists.
    if (!trees::scheduler_of(subject_.workload.owner_of(pods_), pods_).empty())
      std::erase_if(fit_.requests, [&](const Resource& one) { return is_device_share(one.name); });
    fit_.usable = fit_.tolerated;
    for (const auto& [resource, amount] : fit_.requests) index_.keep_offering(fit_.usable, resource, amount);
    return std::move(fit_);
  }

 private:
  bool is_device_share(std::string_view resource) const {
    const auto has = [&](std::string_view word) { return resource.find(word) != std::string_view::npos; };
    return has("/") && !index_.offers.contains(resource) && (has("vgpu") || has("mem") || has("core") || has("gpu-"));
  }

  template <class Demand>
  void narrowed(const Value& field, Demand demand) {
    if (!fit_.obstacle && fit_.reachable.empty())
      fit_.obstacle = {field.exists() ? &field : pods_.pod_template, demand()};
  }

  void follow_labels() {
    if (const Value& name = pods_.setting("nodeName"); !name.string().empty()) {
      index_.keep_named(fit_.reachable, {"metadata.name", Operator::kIn, {std::string(name.text())}});
      narrowed(name, [&] { return "the name " + quote(name.text()); });
    }
    for (const KueueFlavor* link : fit_.flavors) {
      index_.keep_labelled(fit_.reachable, link->flavor->node_labels);
      narrowed(pods_.selector.empty() ? Value::absent() : *pods_.selector.front().field,
               [&] { return fmt::format("the labels of the flavor {}, which Kueue gives it", quote(link->name)); });
    }
    if (const RuntimeClass* runtime = subject_.runtime_class(pods_)) {
      index_.keep_labelled(fit_.reachable, runtime->node_selector);
      narrowed(pods_.setting("runtimeClassName"), [&] { return "the labels that its RuntimeClass selects"; });
    }
  }

  void keep_meeting(const NodeTerms& terms) {
    if (terms.empty()) return;
    NodeSet by_any_term(index_.node_count);
    for (const std::vector<Requirement>& term : terms) {
      NodeSet by_term = fit_.reachable;
      for (const Requirement& requirement : term) index_.keep_matching(by_term, requirement);
      by_any_term.add(by_term);
    }
    fit_.reachable = std::move(by_any_term);
  }

  void follow_volume(const Value& volume) {
    const Value& claim_name = volume["persistentVolumeClaim"]["claimName"];
    const Value& field =
        claim_name.exists() ? claim_name : volume.at("ephemeral.volumeClaimTemplate.spec.storageClassName");
    if (!field.is_string() || contains(pods_.added_volumes, volume["name"].text())) return;
    const auto* claim = claim_name.exists() ? subject_.known<PersistentVolumeClaim>().find(field.text()) : nullptr;
    if (claim != nullptr && !claim->volume.empty()) {
      if (const auto* bound = subject_.known<PersistentVolume>().find(claim->volume)) keep_meeting(bound->nodes);
    } else if (claim != nullptr || !claim_name.exists()) {
      if (const auto* storage =
              subject_.known<StorageClass>().find(claim != nullptr ? claim->storage_class : field.text()))
        keep_meeting(storage->nodes);
    }
    narrowed(field, [&] {
      return fmt::format("access to its volume {} ({} {})", quote(volume["name"].text()),
                         claim != nullptr ? "claim" : "class", quote(field.text()));
    });
  }

  void follow_topology_keys() {
    const auto require = [&](const Value& key) {
      if (key.string().empty()) return;
      index_.keep_matching(fit_.reachable, {std::string(key.text()), Operator::kExists});
      narrowed(key, [&] { return fmt::format("the label {}, which is its topologyKey", quote(key.text())); });
    };
    for (const Value& constraint : pods_.setting("topologySpreadConstraints").items()) {
      if (constraint["whenUnsatisfiable"].text() == "DoNotSchedule") require(constraint["topologyKey"]);
    }
    for (const Value& term :
         pods_.setting("affinity")["podAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"].items())
      require(term["topologyKey"]);
  }

  const Subject& subject_;
  const PodSet& pods_;
  const NodeIndex& index_;
  NodeFit fit_;
};

}  // namespace

std::optional<NodeFit> find_node_fit(const Subject& subject, const PodSet& pods) {
  if (!subject.judges_nodes() || pods.count == 0 || subject.label_request(pods).clash ||
      may_get_new_nodes(subject, pods))
    return std::nullopt;
  std::vector<const KueueFlavor*> flavors;
  for (const FlavorSlot& slot : slots_of(subject)) {
    if (std::ranges::find(slot.members, &pods) == slot.members.end()) continue;
    const auto flavor = first_flavor(slot, *subject.kueue().cluster_queue);
    if (!flavor) return std::nullopt;
    if (*flavor != nullptr) flavors.push_back(*flavor);
  }
  return FitFinder(subject, pods, std::move(flavors)).find();
}

std::optional<Fallback> find_unfit_fallback(const Subject& subject, const PodSet& pods, const NodeFit& usual) {
  for (const FlavorSlot& slot : slots_of(subject)) {
    // Under topology, Kueue looks at the nodes itself.
    if (slot.under_topology || std::ranges::find(slot.members, &pods) == slot.members.end()) continue;
    const KueueFlavor* first = *std::ranges::find(usual.flavors, slot.group, &KueueFlavor::group);
    for (const FlavorOption& option : slot.options) {
      if (option.flavor == first || !could_get(slot, option)) continue;
      if (subject.cluster.nodes->labelled(option.flavor->flavor->node_labels).empty()) continue;
      // The flavor in question comes first, since messages name that one.
      std::vector<const KueueFlavor*> flavors{option.flavor};
      std::ranges::remove_copy(usual.flavors, std::back_inserter(flavors), first);
      NodeFit fit = FitFinder(subject, pods, std::move(flavors)).find();
      if (fit.usable.empty()) return Fallback{first, option.flavor, std::move(fit)};
    }
  }
  return std::nullopt;
}

std::string name_nodes(const Subject& subject, const PodSet& pods, const NodeFit& fit) {
  if (!fit.flavors.empty()) return " of the flavor " + quote(fit.flavors.front()->name);
  const auto& alternatives = subject.label_request(pods).alternatives;
  if (alternatives.size() == 1 && alternatives[0].size() == 1) return " of the pool " + quote(alternatives[0][0].label);
  return fit.tolerated.count() < subject.cluster.nodes->node_count ? " that it may use" : "";
}

}  // namespace usher::validators
