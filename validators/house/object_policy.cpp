#include "validators/house/refusals.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_object_policies(const Subject& subject, Report& report) {
  for (const PolicyRefusal& refusal : subject.get<find_policy_refusals>()) {
    if (refusal.submission->pods != nullptr || severity_of(refusal, subject) != Severity::kError) continue;
    report_refusal(refusal, Severity::kError, subject, report);
  }
}

}  // namespace

extern constinit const Rule kObjectPolicyRule{
    .id = "house/object-policy",
    .needs = Needs::kCluster,
    .needs_whole_object = true,
    .summary = "One of the cluster's admission policies refuses the workload itself.",
    .explanation =
        "The API server would say the same when the file is applied, so only the command line reports this. It takes "
        "the "
        "request for a creation. A policy that asks who the user is needs --as.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
-  backoffLimit: 100
+  backoffLimit: 3
   template:
     spec:
       restartPolicy: Never
       containers: [{name: train, image: trainer}]
)",
                .cluster = R"(
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-retries}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [batch], resources: [jobs], apiVersions: [v1], operations: [CREATE]}]
  validations:
    - expression: object.spec.backoffLimit <= 10
      message: a Job may be retried ten times at most
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-retries}
spec: {policyName: few-retries, validationActions: [Deny]}
)"},
    .check = check_object_policies,
};

}  // namespace usher::validators
