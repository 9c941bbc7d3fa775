#pragma once

#include <string>
#include <vector>

#include "policy/house_rule.h"
#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::validators {

// A house rule that does not come out true for the workload, or for one of its pod sets or containers.
struct HouseOutcome {
  enum class Result { kFalse, kError, kUnknown };

  const HouseRule* rule = nullptr;
  Result result = Result::kFalse;
  const PodSet* pods = nullptr;
  FieldPath path;
  std::string message;  // for an error, its cause
  std::string offender;
  // The change of the rule's remedy, if it has one that applies here.
  std::optional<FieldEdit> edit;
};

// One rule, whatever its namespaces and severity.
std::vector<HouseOutcome> try_house_rule(const HouseRule& rule, const Subject& subject);
// All those that are in force for the workload. Unknown outcomes are left out.
std::vector<HouseOutcome> find_house_outcomes(const Subject& subject);

// The policy's house rules, for a RuleSet.
std::vector<Rule> house_rules(const Policy& policy);

}  // namespace usher::validators
