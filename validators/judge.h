#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "validators/rule.h"
#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

struct Judgement {
  std::vector<Finding> findings;
  std::size_t omitted = 0;
  // Rules that found more than a Report holds.
  std::vector<std::string_view> overflowed;
  std::vector<std::string_view> failed;
};

// Runs the context's rules, with the policy's severities. The findings of every stage are there, and so are those about
// nodes that are turned off: set_aside_later_stages() takes both out.
Judgement judge(const Subject& subject);

// What the policy sets for this rule or its family, if anything.
const Severity* configured_severity(std::string_view id, const Policy& policy);
// Whether the object's annotation waives this rule. In a cluster, the policy has to allow that.
bool is_waived(const Rule& rule, const Value& object, Door door, const Policy& policy);

}  // namespace usher::validators
