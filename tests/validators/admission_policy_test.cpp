#include <fmt/core.h>

#include "tests/validators/rule_table.h"
#include "view/namespaces.h"

namespace usher::testing {
namespace {

struct BoundPolicy {
  std::string_view expression;
  std::string_view more;
  std::string_view binding = "validationActions: [Deny]";
  std::string_view rule = "apiGroups: [''], resources: [pods]";
};

Trial trial_with(const BoundPolicy& policy) {
  return Trial("", fmt::format(R"(
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: p}}
spec:
  matchConstraints: {{resourceRules: [{{apiVersions: ['*'], operations: [CREATE], {}}}]}}
  validations: [{{expression: "{}", message: refused}}]
  {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: b}}
spec: {{policyName: p, {}}}
---
{{apiVersion: v1, kind: LimitRange, metadata: {{name: none}}}}
)",
                               policy.rule, policy.expression, policy.more, policy.binding));
}

constexpr std::string_view kTwoContainers =
    "hostNetwork: true, containers: [{name: a, image: 'a:1', resources: {limits: {nvidia.com/gpu: 4}}}, {name: b, "
    "image: b}]";

Json operator_job(std::string_view pod_metadata = {}) {
  return object_of(fmt::format(
      R"({{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {{name: a}}, spec: {{pytorchReplicaSpecs:
    {{Worker: {{template: {{metadata: {{{}}}, spec: {{containers: [{{name: pytorch, image: a}}]}}}}}}}}}}}})",
      pod_metadata));
}

}  // namespace

TEST_CASE("what is written is an error, and what a webhook may add a warning") {
  const Ids error{"E house/pod-policy"};
  const Ids warning{"W house/policy-warning"};
  const auto [policy, expected, path] = GENERATE_COPY(table<BoundPolicy, Ids, std::string>({
      {{"!object.spec.hostNetwork"}, error, "spec.hostNetwork"},
      {{"object.spec.containers.all(c, c.image.contains(':'))"}, error, "spec.containers[1].image"},
      {{"object.spec.containers[0].resources.requests['nvidia.com/gpu'] == '2'"},
       error,
       "spec.containers[0].resources.limits[nvidia.com/gpu]"},
      {{"variables.all.all(c, c.name == 'a')",
        "variables: [{name: all, expression: 'object.spec.containers + object.spec.?initContainers.orValue([])'}]"},
       error,
       "spec.containers[1].name"},
      {{"'team' in object.metadata.labels"}, warning, "metadata.labels[team]"},
      {{"object.spec.securityContext.runAsNonRoot"}, warning, "spec.securityContext.runAsNonRoot"},
      {{"object.spec.serviceAccountName != 'default'"}, warning, "spec.serviceAccountName"},
      {{"!object.spec.hostNetwork", "", "validationActions: [Warn]"}, warning, "spec.hostNetwork"},
  }));
  const Decision decision = trial_with(policy).check(job("", "", kTwoContainers));
  CAPTURE(policy.expression, said(decision));
  REQUIRE(found(decision) == expected);
  CHECK(decision.findings[0].path.text() == "spec.template." + path);
}

TEST_CASE("a policy is silent where it does not apply, or usher cannot tell") {
  const BoundPolicy policy = GENERATE(
      BoundPolicy{"object.metadata.name.startsWith('x')"}, BoundPolicy{"authorizer.path('/').check('get').allowed()"},
      BoundPolicy{"object.spec.missing", "failurePolicy: Ignore"},
      BoundPolicy{"false", "matchConditions: [{expression: object.missing}, {expression: 'false'}]"},
      BoundPolicy{"false", "paramKind: {apiVersion: v1, kind: ConfigMap}",
                  "validationActions: [Deny], paramRef: {name: unread}"},
      BoundPolicy{"false", "", "validationActions: [Deny], matchResources: {namespaceSelector: {matchLabels: {a: b}}}"},
      BoundPolicy{"false", "",
                  "validationActions: [Deny], matchResources: {objectSelector: {matchExpressions: [{key: job-name, "
                  "operator: DoesNotExist}]}}"},
      BoundPolicy{"false", "",
                  "validationActions: [Deny], matchResources: {excludeResourceRules: [{apiGroups: ['*'], apiVersions: "
                  "['*'], operations: ['*'], resources: ['*/*']}]}"},
      BoundPolicy{.expression = "false", .rule = "apiGroups: [''], resources: [pods/exec]"},
      BoundPolicy{"request.userInfo.username.endsWith(':job-controller') && request.operation == 'CREATE' && oldObject "
                  "== null"});
  CAPTURE(policy.expression, policy.more, policy.binding);
  CHECK(found(trial_with(policy).check(job("", "", kTwoContainers))).empty());
}

TEST_CASE("an operator may add its own keys and fields to a pod, but not those of others") {
  for (const std::string_view expression :
       {"'training.kubeflow.org/job-name' in object.metadata.labels", "has(object.spec.containers[0].env)",
        "object.spec.restartPolicy == 'OnFailure'", "request.userInfo.username == 'x'"}) {
    CAPTURE(expression);
    CHECK(found(trial_with({expression}).check(operator_job())).empty());
  }
  const Trial trial = trial_with({"'example.com/budget' in object.metadata.labels"});
  CHECK(found(trial.check(operator_job("labels: {example.com/budget: a}"))).empty());
  const Decision decision = trial.check(with(operator_job(), "metadata: {labels: {example.com/budget: speech}}"));
  REQUIRE(found(decision) == Ids{"W house/policy-warning"});
  CHECK_THAT(decision.findings[0].remedies.at(0).text,
             says("add example.com/budget: \"speech\" to the template's labels"));
}

TEST_CASE("a policy on Jobs meets a file's Job, and the Jobs that a controller will make") {
  const Trial trial =
      trial_with({.expression = "object.spec.backoffLimit < 9", .rule = "apiGroups: [batch], resources: [jobs]"});
  const Json retried = job("", "", kTwoContainers, "backoffLimit: 9");
  CHECK(found(trial.check(retried)) == Ids{"E house/object-policy"});
  CHECK(found(trial.decide(validators::Door::kValidate, retried)).empty());
  Json nightly = object_of(
      "{apiVersion: batch/v1, kind: CronJob, metadata: {name: a}, spec: {jobTemplate: {spec: {template: {}}}}}");
  CHECK(found(trial.decide(validators::Door::kValidate, nightly)).empty());
  nightly["spec"]["jobTemplate"]["spec"] = retried["spec"];
  const Decision decision = trial.decide(validators::Door::kValidate, nightly);
  REQUIRE(found(decision) == Ids{"E house/pod-policy"});
  CHECK(decision.findings[0].path.text() == "spec.jobTemplate.spec.backoffLimit");
  CHECK(decision.rests_on.size() == 2);
}

TEST_CASE("a limit that an unread LimitRange may give is unknown") {
  Trial trial = trial_with({"object.spec.containers.all(c, 'memory' in c.resources.limits)"});
  CHECK(found(trial.check(job("", "", kTwoContainers))) == Ids{"W house/policy-warning"});
  trial.forget(LimitRange::kCollection);
  CHECK(found(trial.check(job("", "", kTwoContainers))).empty());
}

}  // namespace usher::testing
