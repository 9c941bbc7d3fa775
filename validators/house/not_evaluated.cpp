#include "validators/house/house_rules.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_not_evaluated(const Subject& subject, Report& report) {
  if (subject.policy.house_rules == nullptr) return;
  for (const HouseOutcome& outcome : subject.get<find_house_outcomes>()) {
    if (outcome.result != HouseOutcome::Result::kError) continue;
    report
        .warning(
            outcome.path, fmt::format("the rule {} was not checked: {}", outcome.rule->id, outcome.message),
            fmt::format("see `usher explain {}`; if the workload is sound, tell the policy's owner", outcome.rule->id))
        .offender = outcome.rule->id;
  }
}

}  // namespace

extern constinit const Rule kNotEvaluatedRule{
    .id = "house/not-evaluated",
    .severity = Severity::kWarning,
    .needs = Needs::kPolicy,
    .needs_whole_object = true,
    .summary = "A house rule's expression gives an error for this workload.",
    .explanation =
        "Most often it reads a field that the workload leaves out, without has() or `?` to guard it. That is no "
        "evidence "
        "against the workload, so it is not refused. A policy that raises this rule to an error fails closed.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   template:
     spec:
+      activeDeadlineSeconds: 3600
       restartPolicy: Never
       containers: [{name: train, image: trainer}]
)",
                .policy = R"(
houseRules:
  - id: one-day
    expression: podSet.spec.activeDeadlineSeconds <= 86400
    message: a pod may run for one day at most
)"},
    .check = check_not_evaluated,
};

}  // namespace usher::validators
