#include "validators/rule_set.h"

#include <algorithm>

#include "validators/house/house_rules.h"

namespace usher::validators {

RuleSet::RuleSet(const Policy& policy) : RuleSet(house_rules(policy)) {}

RuleSet::RuleSet(std::vector<Rule> added) : all_(all_rules()) {
  if (added.empty()) return;
  auto extended = std::make_shared<Extended>(Extended{std::move(added), {all_.begin(), all_.end()}});
  for (const Rule& rule : extended->added) extended->all.push_back(&rule);
  all_ = extended->all;
  extended_ = std::move(extended);
}

const Rule* RuleSet::find(std::string_view id) const {
  const auto found = std::ranges::find(all_, id, &Rule::id);
  return found == all_.end() ? nullptr : *found;
}

std::vector<std::string_view> RuleSet::ids() const {
  std::vector<std::string_view> ids;
  for (const Rule* rule : all_) ids.push_back(rule->id);
  return ids;
}

}  // namespace usher::validators
