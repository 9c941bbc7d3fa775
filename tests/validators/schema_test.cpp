#include <fmt/core.h>

#include "base/json.h"
#include "tests/validators/rule_table.h"
#include "validators/decide.h"
#include "view/custom_resource_definition.h"

namespace usher::testing {
namespace {

constexpr std::string_view kOpenSchema = "{type: object, x-kubernetes-preserve-unknown-fields: true}";

std::string crd_yaml(std::string_view group, std::string_view kind, std::string_view version, std::string_view spec) {
  return fmt::format(
      "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {0}s.{1}}}, spec: {{"
      "group: {1}, names: {{kind: {2}}}, versions: [{{name: v0, served: false}}, {{name: {3}, served: true, "
      "schema: {{openAPIV3Schema: {{type: object, properties: {{spec: {4}}}}}}}}}]}}}}",
      lower(kind), group, kind, version, spec);
}

Json train_job_with(std::string_view trainer, std::string_view version = "v1alpha1") {
  return object_of(
      fmt::format("{{apiVersion: trainer.kubeflow.org/{}, kind: TrainJob, metadata: {{name: t}}, "
                  "spec: {{runtimeRef: {{name: r}}, trainer: {{{}}}}}}}",
                  version, trainer));
}

Trial with_train_job_crd(std::string_view trainer_schema) {
  return Trial("rules: {}", crd_yaml("trainer.kubeflow.org", "TrainJob", "v1alpha1",
                                     fmt::format("{{type: object, properties: {{runtimeRef: {}, trainer: {}}}}}",
                                                 kOpenSchema, trainer_schema)));
}

Ids found_once_accepted(const Trial& trial, const Json& object) {
  return found(trial.decide(validators::Door::kValidate, with(object, "metadata: {uid: u}")));
}

}  // namespace

TEST_CASE("a known CRD is the schema of its kind") {
  const Trial trial =
      with_train_job_crd("{type: object, properties: {numNodes: {type: string}, numNode: {type: integer}}}");
  check_cases(trial, {
                         {"its own types and fields", train_job_with("numNodes: auto, numNode: 1"), {}},
                         {"a type that only usher's has", train_job_with("numNodes: 2"), {"E structure/wrong-type"}},
                         {"a field that only usher's has",
                          train_job_with("image: x"),
                          {"E structure/unknown-field"},
                          "the cluster's CRD"},
                         {"a version not served",
                          train_job_with("", "v0"),
                          {"E structure/unknown-kind"},
                          "trainer.kubeflow.org/v1alpha1"},
                         {"a kind not served",
                          object_of("{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: r}, spec: "
                                    "{clusterSelector: {ray.io/cluster: c}}}"),
                          {"E structure/unknown-kind"},
                          "a kind that the cluster has: TrainJob"},
                     });
}

TEST_CASE("a kind that is one letter off is a typo, unless an operator could have it") {
  const auto of_kind = [](const std::string& kind) { return with(train_job_with(""), "kind: " + kind); };
  check_cases(Trial(), {{"Kubernetes' own", with(job(), "kind: Jbb"), {"E structure/unknown-kind"}, "typo for Job"},
                        {"a plural", of_kind("TrainJobs"), {"E structure/unknown-kind"}, "typo for TrainJob"},
                        {"punctuation", of_kind("TrainJob."), {"E structure/unknown-kind"}, "typo for TrainJob"},
                        {"another name", of_kind("BrainJob"), {}}});
}

TEST_CASE("one CRD says nothing of the others") {
  Trial trial = with_train_job_crd("{type: object}");
  trial.forget(CustomResourceDefinition::kCollection);
  CHECK(found(trial.check(train_job_with("image: x"))) == Ids{"E structure/unknown-field"});
  CHECK(found(trial.check(object_of("{apiVersion: ray.io/v1, kind: RayJob, metadata: {name: r}, spec: "
                                    "{clusterSelector: {ray.io/cluster: c}}}")))
            .empty());
}

TEST_CASE("what the API server has accepted has no wrong type and no unknown field, unless the CRD is open there") {
  const Json object = train_job_with("numNodes: auto, comand: [a]");
  const Ids both{"E structure/unknown-field", "E structure/wrong-type"};
  CHECK(found(Trial("rules: {}").check(object)) == both);
  CHECK(found_once_accepted(Trial("rules: {}"), object).empty());
  CHECK(found_once_accepted(with_train_job_crd("{type: object}"), object).empty());
  CHECK(found_once_accepted(with_train_job_crd(kOpenSchema), object) == both);
}

TEST_CASE("pods are validated in a version that only the cluster knows, and in a policy's kind") {
  const std::string_view pods = "template: {spec: {containers: [{name: Main, image: x, env: [{name: A, value: 1}]}]}}";
  const Trial newer("rules: {}", crd_yaml("ray.io", "RayCluster", "v2", kOpenSchema));
  const Json ray = object_of(fmt::format(
      "{{apiVersion: ray.io/v2, kind: RayCluster, metadata: {{name: r}}, spec: {{headGroupSpec: {{{}}}}}}}", pods));
  CHECK(found_once_accepted(newer, ray) == Ids{"E structure/wrong-type", "E pod/invalid"});

  Trial custom(
      "rules: {}\nkinds: [{group: example.com, kind: Run, resource: runs, podSets: [{template: spec.template}]}]");
  const Json run =
      object_of(fmt::format("{{apiVersion: example.com/v1, kind: Run, metadata: {{name: r}}, spec: {{{}}}}}", pods));
  CHECK(found_once_accepted(custom, run) == Ids{"E pod/invalid"});
  custom.add(crd_yaml("example.com", "Run", "v1", kOpenSchema));
  CHECK(found_once_accepted(custom, run) == Ids{"E structure/wrong-type", "E pod/invalid"});
}

TEST_CASE("a rule that is added to the set is graded and waived like a built-in one") {
  const validators::Rule added{
      .id = "house/named",
      .summary = "needs an owner",
      .check_own = [](const validators::Rule& rule, const validators::Subject&, Report& report) {
        report.error(FieldPath(), std::string(rule.summary));
      }};
  Trial trial;
  const auto judged = [&](const Json& object) {
    const Document document = parse_json(object.dump());
    return validators::decide(
        {.object = &document.root()},
        {.policy = trial.policy, .cluster = trial.cluster, .rules = validators::RuleSet(std::vector{added})});
  };
  CHECK(found(judged(job())) == Ids{"E house/named"});
  CHECK_THAT(said(judged(job())), says("needs an owner"));
  CHECK(found(judged(job("annotations: {usher.internal/ignore: house}"))).empty());
  trial.policy.severities.emplace("house", Severity::kWarning);
  CHECK(found(judged(job())) == Ids{"W house/named"});
}

}  // namespace usher::testing
