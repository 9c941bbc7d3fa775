#include "validators/families.h"
#include "validators/rule_set.h"

namespace usher::validators {

// Findings are reported in this order.
std::span<const Rule* const> all_rules() {
  static const RuleList rules = [] {
    RuleList all;
    for (const RuleList& family : {structure_rules(), gang_rules(), pod_rules(), built_in_house_rules(), label_rules(),
                                   topology_rules(), queue_rules(), device_rules(), node_rules(), config_rules()}) {
      all.insert(all.end(), family.begin(), family.end());
    }
    return all;
  }();
  return rules;
}

std::vector<std::string_view> rule_ids() { return RuleSet().ids(); }

bool names_rule(std::string_view pattern, std::string_view id) {
  return pattern == id || pattern == id.substr(0, id.find('/'));
}

}  // namespace usher::validators
