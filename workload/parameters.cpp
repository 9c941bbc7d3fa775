#include "workload/parameters.h"

#include <algorithm>

#include "base/placeholder.h"
#include "workload/workload.h"

namespace usher {
namespace {

bool holds_parameter(const Value& value, Parameters parameters) {
  return has_parameter(value.key(), parameters) || has_parameter(value.text(), parameters) ||
         std::ranges::any_of(value.is_array() ? value.items() : value.members(),
                             [&](const Value& child) { return holds_parameter(child, parameters); });
}

}  // namespace

bool has_parameter(std::string_view text, Parameters parameters) {
  return std::ranges::any_of(parameters, [&](const ParameterSyntax& syntax) {
    return find_placeholder(text, {syntax.open, syntax.close}).has_value();
  });
}

void forget_scheduling_with_parameters(PodSet& pods, Parameters parameters) {
  const auto is_unknown = [&](const NodeRequirement& one) { return holds_parameter(*one.field, parameters); };
  std::erase_if(pods.selector, is_unknown);
  // Any one term is enough, so an unknown one may allow every node.
  const auto has_unknown = [&](const AffinityTerm& term) { return std::ranges::any_of(term.requirements, is_unknown); };
  if (std::ranges::any_of(pods.affinity, has_unknown)) pods.affinity.clear();
  if (holds_parameter(pods.setting("tolerations"), parameters)) pods.unknown.tolerations = true;
}

}  // namespace usher
