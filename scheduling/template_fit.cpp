#include "scheduling/template_fit.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "base/keys.h"
#include "base/work_limit.h"
#include "scheduling/room.h"
#include "scheduling/satisfiable.h"

namespace usher::scheduling {
namespace {

using RequirementList = std::vector<const Requirement*>;

constexpr std::size_t kMostAlternatives = 32;
constexpr std::size_t kMostRequirements = 64;

// Each alternative goes on with each of the terms.
void branch(std::vector<RequirementList>& alternatives, const std::vector<RequirementList>& terms) {
  std::vector<RequirementList> longer;
  if (alternatives.size() * terms.size() > kMostAlternatives) alternatives.clear();
  for (const RequirementList& start : alternatives) {
    for (const RequirementList& term : terms) {
      RequirementList& joined = longer.emplace_back(start);
      joined.insert(joined.end(), term.begin(), term.end());
    }
  }
  alternatives = std::move(longer);
}

// The pod's requirements on the key, then the template's.
RequirementList all_on(std::string_view key, const RequirementList& requirements, const NodeTemplate& nodes) {
  RequirementList on_key;
  for (const Requirement* requirement : requirements) {
    if (requirement->key == key) on_key.push_back(requirement);
  }
  for (const Requirement& label : nodes.labels) {
    if (label.key == key) on_key.push_back(&label);
  }
  return on_key;
}

// The largest number that the requirements leave for their key, if they bound it.
std::optional<std::int64_t> largest_number(const RequirementList& on_key) {
  std::optional<std::int64_t> largest;
  for (const Requirement* requirement : on_key) {
    if (requirement->op == Operator::kDoesNotExist) return 0;
    const auto bound = requirement->values.size() == 1 ? parse_integer(requirement->values[0]) : std::nullopt;
    if (requirement->op == Operator::kLt && bound > 0) largest = std::min(largest.value_or(*bound), *bound - 1);
  }
  const KeyOutcome outcome = solve_key(on_key);
  if (outcome.values.empty()) return largest;
  largest = 0;
  for (const std::string_view value : outcome.values) {
    if (!parse_integer(value)) return std::nullopt;
    largest = std::max(largest, parse_integer(value));
  }
  return largest;
}

void add_obstacle(TemplateFit& fit, const PoolObstacle& obstacle) {
  if (++fit.obstacles == 1 || obstacle.kind > fit.gravest.kind) fit.gravest = obstacle;
}

}  // namespace

TemplateFitter::TemplateFitter(const Supply& supply, const PodSetDemand& pods, const NodeFit& fit)
    : supply_(supply), pods_(pods), tolerations_(fit.tolerations(supply, pods)), alternatives_{pods.selector} {
  for (const KueueFlavor* link : fit.flavors) {
    for (const auto& [key, value] : link->flavor->node_labels) from_flavors_.push_back({key, Operator::kIn, {value}});
  }
  if (pods.default_label != nullptr) alternatives_[0].push_back(pods.default_label);
  for (const Requirement& label : from_flavors_) alternatives_[0].push_back(&label);
  std::vector<Requirements> terms;
  for (const NodeTerm& term : pods.affinity) {
    terms.push_back(term.labels);
    for (const Requirement& field : term.fields) terms.back().push_back(&field);
  }
  if (!terms.empty()) branch(alternatives_, terms);
  for (const NodeConstraint& constraint : pods.constraints) {
    terms.assign(constraint.terms.size(), {});
    for (std::size_t i = 0; i < terms.size(); ++i) {
      for (const Requirement& requirement : constraint.terms[i]) terms[i].push_back(&requirement);
    }
    branch(alternatives_, terms);
  }
  if (std::ranges::any_of(alternatives_, [](const Requirements& one) { return one.size() > kMostRequirements; }))
    alternatives_.clear();
}

NodeSet TemplateFitter::candidates(const NodePools& pools) const {
  NodeSet by_any(pools.templates.size());
  if (alternatives_.empty()) by_any.add(pools.every_template);
  for (const Requirements& requirements : alternatives_) {
    NodeSet left(pools.templates.size());
    left.add(pools.every_template);
    for (const Requirement* requirement : requirements) {
      const NodePools::Key* key = requirement->op == Operator::kIn ? find(pools.keys, requirement->key) : nullptr;
      if (key == nullptr) continue;
      NodeSet meeting(pools.templates.size());
      meeting.add(key->any_value);
      for (const std::string& value : requirement->values) {
        if (const PackedNodes* listing = find(key->listing, value)) meeting.add(*listing);
      }
      left.keep(meeting);
    }
    by_any.add(left);
  }
  return by_any;
}

TemplateFit TemplateFitter::fit(const NodeTemplate& nodes) const {
  if (alternatives_.empty()) return {.pods_per_node = Room::kMostPods};
  const auto rank = [](const TemplateFit& one) {
    return std::tuple(one.obstacles > 0, -one.pods_per_node, -one.labels_aimed_at, one.obstacles, one.gravest.kind);
  };
  std::optional<TemplateFit> best;
  for (const Requirements& requirements : alternatives_) {
    const TemplateFit under_term = fit_under(nodes, requirements);
    if (!best || rank(under_term) < rank(*best)) best = under_term;
  }
  return *best;
}

TemplateFit TemplateFitter::fit_under(const NodeTemplate& nodes, const Requirements& requirements) const {
  spend_work(1 + (4 * requirements.size()) + pods_.requests.size());
  TemplateFit fit;
  check_labels(nodes, requirements, fit);
  for (const Taint& taint : nodes.taints) {
    if (!tolerations_.tolerate(taint)) add_obstacle(fit, {.kind = PoolObstacle::Kind::kTaint, .taint = &taint});
  }
  check_size(nodes, requirements, fit);
  if (!nodes.stopped_because.empty()) add_obstacle(fit, {.kind = PoolObstacle::Kind::kStopped});
  if (fit.obstacles > 0) fit.pods_per_node = 0;
  return fit;
}

// Whether no node of the template has the key.
bool TemplateFitter::is_undefined(const NodeTemplate& nodes, std::string_view key) const {
  if (nodes.names_key(key) || nodes.leaves_open(key)) return false;
  const auto has_key = [&](const Toleration& toleration) { return toleration.key == key; };
  return !nodes.makes_tolerated_labels || std::ranges::none_of(pods_.tolerations.in_template, has_key);
}

void TemplateFitter::check_labels(const NodeTemplate& nodes, const Requirements& requirements, TemplateFit& fit) const {
  for (const Requirement* requirement : requirements) {
    const std::string& key = requirement->key;
    bool is_met = false;
    if (!is_undefined(nodes, key)) {
      is_met = solve_key(all_on(key, requirements, nodes)).satisfiable;
      if (is_met && requirement->op == Operator::kIn && nodes.names_key(key) && !nodes.leaves_open(key))
        ++fit.labels_aimed_at;
    } else if (key == keys::kHostname || key == "metadata.name") {
      // A new node has a name, and no selector knows it.
      is_met = requirement->admits("(new)");
    } else {
      is_met = requirement->admits(std::nullopt);
    }
    if (!is_met) add_obstacle(fit, {.kind = PoolObstacle::Kind::kLabel, .requirement = requirement});
  }
}

// A node that exists shows the size of its instance type. Unlimited unless one does so for each possible type.
Quantity TemplateFitter::largest_known_type(const NodeTemplate& nodes, const Requirements& requirements,
                                            std::string_view resource) const {
  constexpr std::string_view kInstanceType = "node.kubernetes.io/instance-type";
  if (resource != "cpu" && resource != "memory" && !is_device(resource)) return Quantity::unlimited();
  const KeyOutcome types = solve_key(all_on(kInstanceType, requirements, nodes));
  Quantity largest;
  for (const std::string_view type : types.values) {
    NodeSet of_type = supply_.nodes->all();
    supply_.nodes->keep_labelled(of_type, kInstanceType, type);
    // How a device is shared is set for each pool.
    if (is_device(resource)) supply_.nodes->keep_labelled(of_type, nodes.node_labels);
    const Quantity size = supply_.nodes->largest(of_type, resource);
    // The node's device plugin may not have started yet.
    if (size.is_zero()) return Quantity::unlimited();
    largest = std::max(largest, size);
  }
  return largest.is_zero() ? Quantity::unlimited() : largest;
}

void TemplateFitter::check_size(const NodeTemplate& nodes, const Requirements& requirements, TemplateFit& fit) const {
  const Quantity* most_pods = find_amount(nodes.size, "pods");
  fit.pods_per_node =
      most_pods == nullptr ? Room::kMostPods : std::min(most_pods->holds(Quantity::units(1)), Room::kMostPods);
  for (const Resource& request : pods_.requests) {
    if (request.amount.is_zero()) continue;
    const Quantity* listed = find_amount(nodes.size, request.name);
    Quantity most = nodes.lists_all_devices && is_device(request.name) ? Quantity() : Quantity::unlimited();
    if (listed != nullptr) most = *listed;
    for (const NodeTemplate::SizeLabel& label : nodes.size_labels) {
      if (label.resource != request.name) continue;
      if (const auto number = largest_number(all_on(label.key, requirements, nodes)))
        most = std::min(most, label.unit * *number);
    }
    const bool is_shared_with_kubelet = nodes.size_is_capacity && (request.name == "cpu" || request.name == "memory");
    Quantity room = is_shared_with_kubelet && most < Quantity::unlimited() ? most - *Quantity::parse("1m") : most;
    if (nodes.size_is_capacity) {
      if (const Quantity seen = largest_known_type(nodes, requirements, request.name); seen < room) room = most = seen;
    }
    const Quantity* limit = find_amount(nodes.limits, request.name);
    if (room < request.amount) {
      add_obstacle(fit, {.kind = PoolObstacle::Kind::kSize, .request = &request, .most = most});
    } else if (limit != nullptr && *limit < request.amount) {
      add_obstacle(fit, {.kind = PoolObstacle::Kind::kLimit, .request = &request, .most = *limit});
    }
    fit.pods_per_node = std::min(fit.pods_per_node, room.holds(request.amount));
  }
}

}  // namespace usher::scheduling
