#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "policy/policy.h"
#include "validators/rule.h"

namespace usher::validators {

// The rules in force under a policy: the built-in ones, then the policy's own. It is cheap to make and to copy, and
// must not outlive the policy.
class RuleSet {
 public:
  explicit RuleSet(const Policy& policy);
  explicit RuleSet(std::vector<Rule> added = {});

  // In the order in which their findings are reported.
  std::span<const Rule* const> all() const { return all_; }
  const Rule* find(std::string_view id) const;
  // The rule that made a finding.
  const Rule& of(const Finding& finding) const { return *find(finding.rule); }
  std::vector<std::string_view> ids() const;

 private:
  struct Extended {
    std::vector<Rule> added;
    std::vector<const Rule*> all;
  };

  std::shared_ptr<const Extended> extended_;  // null if no rule is added
  std::span<const Rule* const> all_;
};

}  // namespace usher::validators
