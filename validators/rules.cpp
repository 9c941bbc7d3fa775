#include <algorithm>

#include "validators/families.h"

namespace usher::validators {

// Findings are reported in this order.
std::span<const Rule* const> all_rules() {
  static const RuleList rules = [] {
    RuleList all;
    for (const RuleList& family : {structure_rules(), gang_rules(), pod_rules(), label_rules(), topology_rules(),
                                   queue_rules(), node_rules(), config_rules()}) {
      all.insert(all.end(), family.begin(), family.end());
    }
    return all;
  }();
  return rules;
}

const Rule* find_rule(std::string_view id) {
  const auto found = std::ranges::find(all_rules(), id, &Rule::id);
  return found == all_rules().end() ? nullptr : *found;
}

std::vector<std::string_view> rule_ids() {
  std::vector<std::string_view> ids;
  for (const Rule* rule : all_rules()) ids.push_back(rule->id);
  return ids;
}

bool names_rule(std::string_view pattern, std::string_view id) {
  return pattern == id || pattern == id.substr(0, id.find('/'));
}

}  // namespace usher::validators
