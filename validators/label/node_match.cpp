#include "validators/label/node_match.h"

namespace usher::validators {

NodeSet nodes_selected_by(const NodeIndex& index, const PodSet& pods, const LabelRequest& request) {
  NodeSet nodes = index.all();
  for (const NodeRequirement& requirement : pods.selector) index.keep_matching(nodes, requirement);
  if (request.addition) index.keep_matching(nodes, *request.addition);
  if (pods.affinity.empty()) return nodes;

  NodeSet by_any_term(index.node_count);
  for (const AffinityTerm& term : pods.affinity) {
    NodeSet by_term = nodes;
    for (const NodeRequirement& requirement : term.requirements) index.keep_matching(by_term, requirement);
    for (const Value& field : term.match_fields->items()) index.keep_named(by_term, read_requirement(field));
    by_any_term.add(by_term);
  }
  return by_any_term;
}

}  // namespace usher::validators
