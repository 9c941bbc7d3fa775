#include "view/node_index.h"

#include <algorithm>
#include <optional>

#include "base/work_limit.h"

namespace usher {
namespace {

void keep_matching_key(NodeSet& nodes, const NodeIndex::Key& key, const Requirement& requirement,
                       std::size_t node_count) {
  const auto with_value = [&](std::string_view value) -> const PackedNodes& {
    static const PackedNodes none;
    const PackedNodes* found = find(key.values, value);
    return found == nullptr ? none : *found;
  };
  spend_work(1 + requirement.values.size());
  switch (requirement.op) {
    case Operator::kExists: nodes.keep(key.present); return;
    case Operator::kDoesNotExist: nodes.remove(key.present); return;
    case Operator::kNotIn:
      for (const std::string& value : requirement.values) nodes.remove(with_value(value));
      return;
    case Operator::kIn: {
      if (requirement.values.size() == 1) {
        nodes.keep(with_value(requirement.values[0]));
        return;
      }
      NodeSet listed(node_count);
      for (const std::string& value : requirement.values) listed.add(with_value(value));
      nodes.keep(listed);
      return;
    }
    case Operator::kGt:
    case Operator::kLt:
      spend_work(key.values.size());
      nodes.keep(key.present);
      for (const auto& [value, group] : key.values) {
        if (nodes.intersects(group) && !requirement.admits(value)) nodes.remove(group);
      }
      return;
    case Operator::kUnknown: return;
  }
}

}  // namespace

NodeSet NodeIndex::all() const {
  NodeSet nodes(node_count);
  nodes.add(every_node);
  return nodes;
}

NodeSet NodeIndex::labelled(const Labels& labels) const {
  NodeSet nodes = all();
  keep_labelled(nodes, labels);
  return nodes;
}

Quantity NodeIndex::allocatable(NodeNumber node, std::string_view resource) const {
  const Quantity amount = amount_of(*sizes[node], resource);
  return amount.is_zero() && (sizes[node]->empty() || resource == "pods") ? Quantity::unlimited() : amount;
}

Quantity NodeIndex::largest(const NodeSet& nodes, std::string_view resource) const {
  if (nodes.intersects(of_unknown_size)) return Quantity::unlimited();
  const Offer* offer = find(offers, resource);
  if (offer == nullptr) return {};
  const auto first_set =
      std::ranges::partition_point(offer->largest, [&](const auto& set) { return !nodes.intersects(set); });
  for (auto i = static_cast<std::size_t>(first_set - offer->largest.begin()) * offer->step; i < offer->nodes.size();
       ++i) {
    if (nodes.contains(offer->nodes[i])) return offer->amounts[i];
  }
  return {};
}

Quantity NodeIndex::least_in_sum(const NodeSet& nodes, std::string_view resource) const {
  const Offer* offer = find(offers, resource);
  if (offer == nullptr || offer->amounts.empty()) return {};
  return offer->amounts.back() * static_cast<std::int64_t>(nodes.count_in(offer->largest.back()));
}

void NodeIndex::keep_labelled(NodeSet& nodes, std::string_view key, std::string_view value) const {
  spend_work();
  const Key* known = find(keys, key);
  const PackedNodes* group = known == nullptr ? nullptr : find(known->values, value);
  if (group == nullptr) {
    nodes.clear();
  } else {
    nodes.keep(*group);
  }
}

void NodeIndex::keep_labelled(NodeSet& nodes, const Labels& labels) const {
  for (const auto& [key, value] : labels) keep_labelled(nodes, key, value);
}

void NodeIndex::keep_matching(NodeSet& nodes, const Requirement& requirement) const {
  if (const Key* key = find(keys, requirement.key)) {
    keep_matching_key(nodes, *key, requirement, node_count);
  } else if (!requirement.admits(std::nullopt)) {
    nodes.clear();
  }
}

void NodeIndex::keep_named(NodeSet& nodes, const Requirement& requirement) const {
  if (requirement.key == "metadata.name") keep_matching_key(nodes, names, requirement, node_count);
}

void NodeIndex::keep_offering(NodeSet& nodes, std::string_view resource, Quantity amount) const {
  if (amount.is_zero()) return;
  spend_work();
  const Offer* offer = find(offers, resource);
  if (offer == nullptr) {
    nodes.keep(of_unknown_size);
    return;
  }
  if (offer->nodes.size() == node_count && (node_count == 0 || offer->amounts.back() >= amount)) return;
  const auto too_small = std::ranges::partition_point(offer->amounts, [&](Quantity has) { return has >= amount; });
  const auto large_enough = static_cast<std::size_t>(too_small - offer->amounts.begin());
  // Keep the smallest stored set that has all the nodes that are large enough, then drop its few others.
  const std::size_t set = std::min(large_enough / offer->step, offer->largest.size() - 1);
  nodes.keep(offer->largest[set]);
  const std::size_t end = std::min((set + 1) * offer->step, offer->nodes.size());
  for (std::size_t i = large_enough; i < end; ++i) nodes.remove(offer->nodes[i]);
}

}  // namespace usher
