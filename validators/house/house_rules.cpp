#include "validators/house/house_rules.h"

#include "validators/house/reads.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void offer_house_remedy(const HouseOutcome& outcome, const Workload& workload, Report& report) {
  const std::string text = one_line(outcome.rule->remedy->text);
  if (!text.empty()) {
    RemedyBuilder remedy = report.remedy(text);
    if (outcome.edit) remedy.edits({*outcome.edit});
  } else if (outcome.edit && outcome.edit->action == FieldEdit::Action::kSet) {
    report.write_json(outcome.edit->path, outcome.edit->json);
  } else if (const Value& field = outcome.path.find(*workload.object); outcome.edit && field.exists()) {
    report.remove(field);
  }
}

void check_house_rule(const Rule& rule, const Subject& subject, Report& report) {
  for (const HouseOutcome& outcome : subject.get<find_house_outcomes>()) {
    const HouseRule& own = *outcome.rule;
    if (own.id != rule.id || outcome.result != HouseOutcome::Result::kFalse) continue;
    const bool has_words = own.remedy && (outcome.edit || !own.remedy->text.empty());
    Finding& finding = report.add(own.severity, outcome.path, outcome.message,
                                  has_words ? "" : "the policy requires: " + one_line(own.expression.source()));
    finding.offender = own.reads_size ? "" : outcome.offender;
    finding.grows_with_request = own.reads_size;
    if (outcome.pods != nullptr) finding.pod_sets = {subject.position_of(*outcome.pods)};
    if (own.reads_namespace && subject.known<Namespace>())
      finding.rests_on = {object_name<Namespace>(subject.workload.namespace_name)};
    if (has_words) offer_house_remedy(outcome, subject.workload, report);
  }
}

}  // namespace

std::vector<Rule> house_rules(const Policy& policy) {
  std::vector<Rule> rules;
  if (policy.house_rules == nullptr) return rules;
  rules.reserve(policy.house_rules->size());
  for (const HouseRule& own : *policy.house_rules) {
    rules.push_back({.id = own.id,
                     .severity = own.severity,
                     .needs = Needs::kPolicy,
                     .needs_whole_object = true,
                     .summary = own.message,
                     .explanation = own.explanation,
                     .example = {own.example_diff},
                     .check_own = check_house_rule});
  }
  return rules;
}

}  // namespace usher::validators
