#include "validators/label/label_request.h"

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "base/names.h"
#include "base/text.h"
#include "scheduling/satisfiable.h"
#include "validators/label/partitions.h"
#include "validators/subject.h"

namespace usher::validators {
namespace {

using Requirements = std::vector<const NodeRequirement*>;

// Past this many requirements on one key, the rest are not compared: a clash may be missed, never invented.
constexpr std::size_t kMostPerKey = 32;
constexpr std::size_t kMostChoices = 64;

void sort_by_key(Requirements& requirements) {
  std::ranges::sort(requirements, [](const auto* left, const auto* right) {
    // Those that list values come first, so that no amount of padding hides a label.
    const bool left_is_other = left->op != Operator::kIn;
    const bool right_is_other = right->op != Operator::kIn;
    return std::tie(left->key, left_is_other, left) < std::tie(right->key, right_is_other, right);
  });
}

// Each requirement here was written in the object, and so has its field.
const NodeRequirement& as_written(const Requirement* requirement) {
  return *static_cast<const NodeRequirement*>(requirement);
}

LabelRequest::Clash clash_among(const std::vector<const Requirement*>& requirements) {
  for (std::size_t second = 1; second < requirements.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const std::array pair{requirements[first], requirements[second]};
      if (!scheduling::solve_key(pair).satisfiable) return {as_written(pair[0]), as_written(pair[1])};
    }
  }
  return {as_written(requirements.front()), as_written(requirements.back())};
}

// Works out each alternative that a nodeSelector and the affinity terms leave.
class TermSolver {
 public:
  TermSolver(const PodSet& pods, const NodeRequirement* extra, const Policy& policy) : policy_(policy) {
    for (const NodeRequirement& requirement : pods.selector) selector_.push_back(&requirement);
    if (extra != nullptr) selector_.push_back(extra);
    for (const NodeRequirement* entry : selector_) {
      if (is_partition_key(entry->key, policy) && !entry->values[0].empty() && selected_.size() < kMostPerKey) {
        selected_.push_back({entry->key, entry->values[0], entry->field});
      }
    }
    if (!pods.affinity.empty()) sort_by_key(selector_);
  }

  const std::vector<RequestedLabel>& selected() const { return selected_; }

  // Nothing if no node could meet the term; `clash` then says why.
  std::optional<std::vector<RequestedLabel>> solve(const AffinityTerm& term, LabelRequest::Clash& clash) const {
    if (term.requirements.empty() && term.match_fields->size() == 0) return std::nullopt;
    Requirements sorted;
    for (const NodeRequirement& requirement : term.requirements) sorted.push_back(&requirement);
    sort_by_key(sorted);

    std::vector<RequestedLabel> requested_labels = selected_;
    for (auto next = sorted.begin(); next != sorted.end();) {
      const std::string& key = (*next)->key;
      const auto in_selector = std::ranges::equal_range(selector_, key, {}, &NodeRequirement::key);
      std::vector<const Requirement*> on_key(in_selector.begin(), in_selector.end());
      for (; next != sorted.end() && (*next)->key == key; ++next) {
        if (on_key.size() < kMostPerKey) on_key.push_back(*next);
      }
      const scheduling::KeyOutcome outcome = scheduling::solve_key(on_key);
      if (!outcome.satisfiable) {
        if (clash.first.key.empty()) clash = clash_among(on_key);
        return std::nullopt;
      }
      if (!in_selector.empty() || !is_partition_key(key, policy_)) continue;
      for (const std::string_view label : outcome.values) {
        if (!label.empty()) requested_labels.push_back({key, label, as_written(outcome.listing).field});
      }
    }
    return requested_labels;
  }

 private:
  const Policy& policy_;
  Requirements selector_;
  std::vector<RequestedLabel> selected_;
};

// `extra` counts as one more entry of the nodeSelector.
LabelRequest solve_terms(const PodSet& pods, const NodeRequirement* extra, const Policy& policy) {
  LabelRequest request;
  const TermSolver solver(pods, extra, policy);
  if (pods.affinity.empty()) {
    request.alternatives.push_back(solver.selected());
    return request;
  }
  LabelRequest::Clash clash;
  for (const AffinityTerm& term : pods.affinity) {
    if (auto requested_labels = solver.solve(term, clash)) request.alternatives.push_back(std::move(*requested_labels));
  }
  if (request.alternatives.empty()) request.clash = std::move(clash);
  return request;
}

const Value* find_pin(const PodSet& pods, const Policy& policy) {
  if (!(*pods.spec)["nodeName"].string().empty()) return &(*pods.spec)["nodeName"];
  const auto pin_among = [&](const std::vector<NodeRequirement>& requirements) -> const Value* {
    const auto found = std::ranges::find_if(requirements, [&](const NodeRequirement& requirement) {
      return requirement.op == Operator::kIn && is_pin_key(requirement.key, policy);
    });
    return found == requirements.end() ? nullptr : found->field;
  };
  const Value* pin = pin_among(pods.selector);
  if (pin != nullptr) return pin;

  // One term without a pin frees the pod.
  for (const AffinityTerm& term : pods.affinity) {
    pin = pin_among(term.requirements);
    for (const Value& field : term.match_fields->items()) {
      if (field["operator"].string() == "In") pin = &field;
    }
    if (pin == nullptr) break;
  }
  return pin;
}

std::string_view default_label(const Subject& subject, const PodSet& pods, const LabelRequest& request) {
  const Placement* placement = subject.policy_queue(pods);
  if (placement == nullptr || request.pin != nullptr) return {};
  // Kueue's flavors choose the nodes, and its webhook names the default LocalQueue only after usher's has run.
  if (subject.kueue().is_named() || subject.kueue().default_exists) return {};
  const Queue& queue = *placement->queue;
  return may_use_label(queue, queue.default_label) ? queue.default_label : std::string_view();
}

}  // namespace

LabelExpression read_label_expression(const Value& field) {
  if (!field.is_string()) return {};
  LabelExpression expression{.field = &field};
  std::string_view rest = trim(field.text());
  for (bool more = !rest.empty(); more;) {
    const std::size_t bars = rest.find("||");
    const std::string_view label = trim(rest.substr(0, bars));
    const bool is_label = !label.empty() && label_value_error(label).empty();
    if (!is_label || expression.labels.size() == kMostChoices) return {.field = &field, .valid = false};
    expression.labels.push_back(label);
    more = bars != std::string_view::npos;
    if (more) rest.remove_prefix(bars + 2);
  }
  return expression;
}

LabelRequest read_label_request(const Subject& subject, const PodSet& pods) {
  const Policy& policy = subject.policy;
  LabelRequest request = solve_terms(pods, nullptr, policy);
  request.pin = find_pin(pods, policy);
  const bool requests_own_label = !std::ranges::all_of(request.alternatives, &std::vector<RequestedLabel>::empty);

  request.expression = read_label_expression(pods.metadata.annotations[keys::kLabelExpression]);
  if (request.expression.field == nullptr && !requests_own_label) request.expression = subject.outer_label_expression();

  std::string_view label;
  if (request.expression.labels.size() == 1) label = request.expression.labels[0];
  if (request.expression.field == nullptr && !requests_own_label) label = default_label(subject, pods, request);
  const std::string_view key = first_partition_key(policy);
  if (label.empty() || request.clash || pods.node_selector.has(key)) return request;

  NodeRequirement addition{{.key = std::string(key), .values = {std::string(label)}}, request.expression.field};
  LabelRequest with_label = solve_terms(pods, &addition, policy);
  if (request.expression.field == nullptr) {
    // The default is no demand of the pod's, so it gives way and draws no finding.
    if (!with_label.clash) request.addition = std::move(addition);
    return request;
  }
  // The asks point into `addition`, which is about to move.
  for (std::vector<RequestedLabel>& requested_labels : with_label.alternatives) {
    for (RequestedLabel& requested : requested_labels) {
      if (requested.field == request.expression.field) requested = {key, label, requested.field};
    }
  }
  request.alternatives = std::move(with_label.alternatives);
  request.clash = std::move(with_label.clash);
  if (!request.clash) request.addition = std::move(addition);
  return request;
}

}  // namespace usher::validators
