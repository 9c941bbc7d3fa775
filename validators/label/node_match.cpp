#include "validators/label/node_match.h"

namespace usher::validators {

model::NodeSet nodes_selected_by(const model::NodeIndex& index, const model::PodSet& pods,
                                 const LabelRequest& request) {
  model::NodeSet nodes = index.all();
  for (const model::NodeRequirement& requirement : pods.selector) index.keep_matching(nodes, requirement);
  if (request.addition) index.keep_matching(nodes, *request.addition);
  if (pods.affinity.empty()) return nodes;

  model::NodeSet by_any_term(index.node_count);
  for (const model::AffinityTerm& term : pods.affinity) {
    model::NodeSet by_term = nodes;
    for (const model::NodeRequirement& requirement : term.requirements) index.keep_matching(by_term, requirement);
    for (const model::Value& field : term.match_fields->items())
      index.keep_named(by_term, model::read_requirement(field));
    by_any_term.add(by_term);
  }
  return by_any_term;
}

}  // namespace usher::validators
