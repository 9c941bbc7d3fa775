#include "scheduling/new_nodes.h"

#include <algorithm>
#include <tuple>

#include "base/keys.h"
#include "scheduling/device_fit.h"
#include "scheduling/room.h"
#include "scheduling/satisfiable.h"

namespace usher::scheduling {
namespace {

bool is_described(const Supply& supply, const NodeGroup& group) {
  return std::ranges::any_of(supply.described_pools, [&](const DescribedPool& pool) { return group.is(pool); });
}

// Calls `visit` with each template that may fit, until it returns false.
void visit_candidates(const Supply& supply, const TemplateFitter& fitter, auto visit) {
  bool goes_on = true;
  if (supply.pools != nullptr) {
    fitter.candidates(*supply.pools).visit_in(supply.pools->every_template, [&](NodeNumber position) {
      return goes_on = visit(supply.pools->templates[position]);
    });
  }
  for (const DescribedPool& pool : supply.described_pools) goes_on = goes_on && visit(pool);
}

// How many of the pods would fit a copy of a node that has these labels, or of any node if none has. A copy has none
// of its model's passing taints, and another name.
std::int64_t held_by_copy(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit, const DeviceFit* devices,
                          const Labels& labels) {
  const NodeIndex& index = *supply.nodes;
  const auto is_pin = [](const Requirement* one) { return one->key == keys::kHostname && one->op == Operator::kIn; };
  const auto is_pinned = [&](const NodeTerm& term) {
    return !term.fields.empty() || std::ranges::any_of(term.labels, is_pin);
  };
  if (std::ranges::any_of(pods.selector, is_pin) ||
      (!pods.affinity.empty() && std::ranges::all_of(pods.affinity, is_pinned)))
    return 0;
  NodeSet models = index.labelled(labels);
  if (models.empty()) models = index.all();
  models.keep(fit.reachable);
  if (!fit.without_devices.empty()) {
    NodeSet lacking_devices = fit.without_devices;
    lacking_devices.remove(fit.usable);
    models.remove(lacking_devices);
  }
  const Tolerations tolerations = fit.tolerations(supply, pods);
  for (const auto& [taint, tainted] : index.taints) {
    if (!is_passing_taint(taint) && models.intersects(tainted) && !tolerations.tolerate(taint)) models.remove(tainted);
  }
  for (const auto& [resource, amount] : pods.requests) index.keep_offering(models, resource, amount);
  std::int64_t held = std::min(index.largest(models, "pods").holds(Quantity::units(1)), Room::kMostPods);
  for (const auto& [resource, amount] : pods.requests)
    held = std::min(held, index.largest(models, resource).holds(amount));
  // A node that the pods cannot use yet may not have published its devices.
  if (devices == nullptr || !models.is_within(fit.usable)) return held;
  std::int64_t by_devices = 0;
  models.visit_in(index.every_node, [&](NodeNumber node) {
    by_devices = std::max(by_devices, devices->held_by(node));
    return by_devices < held;
  });
  return std::min(held, by_devices);
}

class GrowthFinder {
 public:
  GrowthFinder(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit, const DeviceFit* devices,
               std::int64_t most_per_node, std::int64_t enough)
      : supply_(supply),
        pods_(pods),
        fit_(fit),
        devices_(devices),
        fitter_(supply, pods, fit),
        most_per_node_(most_per_node),
        enough_(std::min(enough, Room::kMostPods)) {}

  Growth find() {
    growth_.held = held_today(fit_.usable);
    visit_candidates(supply_, fitter_, [&](const NodeTemplate& nodes) {
      add_template(nodes);
      return growth_.held < enough_;
    });
    if (supply_.pools != nullptr && growth_.held < enough_) add_groups();
    growth_.held = std::min(growth_.held, enough_);
    return std::move(growth_);
  }

 private:
  std::int64_t held_today(const NodeSet& nodes) const {
    return nodes.empty() ? 0 : Room(*supply_.nodes, nodes, pods_.requests, devices_, most_per_node_).pods_held(enough_);
  }

  void add_template(const NodeTemplate& nodes) {
    std::int64_t per_node = fitter_.fit(nodes).pods_per_node;
    if (nodes.copies_its_nodes)
      per_node = std::max(per_node, held_by_copy(supply_, pods_, fit_, devices_, nodes.node_labels));
    if (per_node == 0) return;
    const std::int64_t count = nodes.most_nodes.value_or(Room::kMostPods) - nodes.existing.value_or(0);
    std::int64_t held = std::min(per_node, most_per_node_) * std::clamp<std::int64_t>(count, 0, Room::kMostPods);
    const Resource* reached = nullptr;
    // A limit bounds the nodes' capacity, which is at least what their pods request.
    for (const Resource& limit : nodes.limits) {
      const std::int64_t within = limit.amount.holds(amount_of(pods_.requests, limit.name));
      if (within < held) std::tie(held, reached) = std::pair(within, &limit);
    }
    held = std::min(held, enough_);
    if (growth_.largest == nullptr || held > held_by_largest_) {
      std::tie(growth_.largest, growth_.limit, held_by_largest_) = std::tuple(&nodes, reached, held);
    }
    growth_.pools.push_back(&nodes);
    // Its nodes that exist are counted already, and are part of what its bounds allow.
    if (!nodes.existing && !nodes.node_labels.empty() && !fit_.usable.empty()) {
      NodeSet own = fit_.usable;
      supply_.nodes->keep_labelled(own, nodes.node_labels);
      own.remove(counted_);
      counted_.add(own);
      held -= std::min(held, held_today(own));
    }
    growth_.held += held;
  }

  // No field ties a node to its group, so a group that has nodes may add copies of any.
  void add_groups() {
    const std::int64_t per_node = std::min(held_by_copy(supply_, pods_, fit_, devices_, {}), most_per_node_);
    for (const NodeGroup& group : supply_.pools->groups) {
      if (per_node == 0 || growth_.held >= enough_) return;
      if (group.existing <= 0 || is_described(supply_, group)) continue;
      growth_.held += per_node * std::min(group.most - group.existing, Room::kMostPods);
      growth_.pools.push_back(&group);
    }
  }

  const Supply& supply_;
  const PodSetDemand& pods_;
  const NodeFit& fit_;
  const DeviceFit* devices_;
  TemplateFitter fitter_;
  std::int64_t most_per_node_;
  std::int64_t enough_;
  Growth growth_;
  std::int64_t held_by_largest_ = 0;
  NodeSet counted_{supply_.nodes->node_count};
};

// How far the label that is asked for is from the nearest that the template has. Typos come first.
std::size_t distance_to(const NodeTemplate& nodes, const PoolObstacle& obstacle) {
  constexpr std::size_t kMostEdits = 3;
  if (obstacle.requirement == nullptr) return 0;
  std::size_t least = nodes.names_key(obstacle.requirement->key) ? kMostEdits + 1 : kMostEdits + 2;
  if (obstacle.requirement->values.size() != 1) return least;
  for (const std::string_view value : values_of(nodes, obstacle.requirement->key))
    least = std::min(least, edit_distance(obstacle.requirement->values[0], value, kMostEdits));
  return least;
}

}  // namespace

bool unknown_shape_fits(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit) {
  if (supply.pools == nullptr) return true;
  const TemplateFitter fitter(supply, pods, fit);
  return std::ranges::any_of(supply.pools->of_unknown_shape,
                             [&](const NodeTemplate& nodes) { return fitter.fit(nodes).obstacles == 0; });
}

std::vector<std::string_view> pools_of_unknown_shape(const Supply& supply) {
  std::vector<std::string_view> names;
  if (supply.pools == nullptr) return names;
  if (!supply.pools->unread_autoscaler.empty()) names.emplace_back(supply.pools->unread_autoscaler);
  for (const NodeGroup& group : supply.pools->groups) {
    if (group.existing <= 0 && !is_described(supply, group))
      names.push_back(std::string_view(group.name).substr(group.name.rfind('/') + 1));
  }
  return names;
}

bool could_get_new_node(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit) {
  return supply.has_pools() && find_growth(supply, pods, fit, nullptr, 1, 1).held > 0;
}

bool could_make_node_with(const Supply& supply, const Labels& labels) {
  if (supply.nodes == nullptr) return false;
  const ResourceFlavor flavor{.node_labels = labels};
  const KueueFlavor link{.flavor = &flavor};
  return could_get_new_node(supply, {.tolerations = {.template_is_unknown = true}},
                            {.flavors = {&link}, .reachable = supply.nodes->labelled(labels)});
}

Growth find_growth(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit, const DeviceFit* devices,
                   std::int64_t most_per_node, std::int64_t enough) {
  Growth growth = GrowthFinder(supply, pods, fit, devices, most_per_node, enough).find();
  if (growth.held < enough && !pools_of_unknown_shape(supply).empty() && unknown_shape_fits(supply, pods, fit)) {
    growth.held = enough;
    growth.pools.push_back(&supply.pools->of_unknown_shape);
  }
  return growth;
}

std::optional<NearestPool> find_nearest_pool(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit) {
  const TemplateFitter fitter(supply, pods, fit);
  std::optional<NearestPool> nearest;
  std::tuple<int, int, PoolObstacle::Kind, std::size_t, double> least;
  for (const NodeTemplate* nodes : templates_of(supply)) {
    const TemplateFit one = fitter.fit(*nodes);
    const PoolObstacle& obstacle = one.gravest;
    // A compute class is only for the pods that pick it.
    if (one.obstacles == 0 || (std::ranges::any_of(nodes->taints, [&](const Taint& taint) {
          return taint.key == keys::kComputeClass && !fit.tolerations(supply, pods).tolerate(taint);
        })))
      continue;
    const double share =
        obstacle.request == nullptr ? 0 : obstacle.most.approximate() / obstacle.request->amount.approximate();
    const std::tuple rank(-one.labels_aimed_at, one.obstacles, obstacle.kind, distance_to(*nodes, obstacle), -share);
    if (nearest && rank >= least) continue;
    least = rank;
    nearest = {nodes,
               obstacle.kind,
               obstacle.requirement == nullptr ? Requirement() : *obstacle.requirement,
               obstacle.taint,
               obstacle.request == nullptr ? Resource() : *obstacle.request,
               obstacle.most,
               one.labels_aimed_at > 0};
  }
  return nearest;
}

std::vector<std::string_view> values_of(const NodeTemplate& nodes, std::string_view key) {
  std::vector<const Requirement*> on_key;
  for (const Requirement& label : nodes.labels) {
    if (label.key == key) on_key.push_back(&label);
  }
  return solve_key(on_key).values;
}

std::vector<const NodeTemplate*> templates_of(const Supply& supply) {
  std::vector<const NodeTemplate*> all;
  if (supply.pools != nullptr) {
    for (const NodeTemplate& nodes : supply.pools->templates) all.push_back(&nodes);
  }
  for (const DescribedPool& pool : supply.described_pools) all.push_back(&pool);
  return all;
}

}  // namespace usher::scheduling
