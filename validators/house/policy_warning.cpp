#include "validators/house/refusals.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_policy_warnings(const Subject& subject, Report& report) {
  for (const PolicyRefusal& refusal : subject.get<find_policy_refusals>()) {
    if (severity_of(refusal, subject) == Severity::kWarning)
      report_refusal(refusal, Severity::kWarning, subject, report);
  }
}

}  // namespace

extern constinit const Rule kPolicyWarningRule{
    .id = "house/policy-warning",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .summary = "One of the cluster's admission policies wants something that is left out, or warns.",
    .explanation =
        "Policies run after all mutating webhooks, and one of those may add a missing label, limit or security "
        "context. "
        "`usher check --live` finds out with a dry run. A binding with the action Warn tells only the controller, so "
        "usher "
        "passes that on too.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   template:
+    metadata: {labels: {budget: speech}}
     spec:
       restartPolicy: Never
       containers: [{name: train, image: trainer}]
)",
                .cluster = R"(
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: budget-label}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], resources: [pods], apiVersions: [v1], operations: [CREATE]}]
  validations:
    - expression: has(object.metadata.labels.budget)
      message: every pod needs the label budget
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: budget-label}
spec: {policyName: budget-label, validationActions: [Deny]}
)"},
    .check = check_policy_warnings,
};

}  // namespace usher::validators
