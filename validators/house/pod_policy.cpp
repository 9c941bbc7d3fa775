#include "validators/house/refusals.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_pod_policies(const Subject& subject, Report& report) {
  for (const PolicyRefusal& refusal : subject.get<find_policy_refusals>()) {
    if (refusal.submission->pods == nullptr || severity_of(refusal, subject) != Severity::kError) continue;
    report_refusal(refusal, Severity::kError, subject, report);
  }
}

}  // namespace

extern constinit const Rule kPodPolicyRule{
    .id = "house/pod-policy",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .summary = "One of the cluster's admission policies refuses the pods or Jobs that the workload will create.",
    .explanation =
        "A ValidatingAdmissionPolicy on pods lets a Job through, and then refuses each of its pods in an event that "
        "nobody "
        "reads. usher applies the policy to the pod as the API server will see it: with its controller's labels and "
        "account, with defaults, and with canonical quantities.",
    .example = {.diff = R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   template:
     spec:
       restartPolicy: Never
       containers:
-        - {name: train, image: example.org/trainer}
+        - {name: train, image: example.com/trainer}
)",
                .cluster = R"(
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: own-images}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [""], resources: [pods], apiVersions: [v1], operations: [CREATE]}]
  validations:
    - expression: object.spec.containers.all(c, c.image.startsWith("example.com/"))
      message: images must come from example.com
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: own-images}
spec: {policyName: own-images, validationActions: [Deny]}
)"},
    .check = check_pod_policies,
};

}  // namespace usher::validators
