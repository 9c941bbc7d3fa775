#include <fmt/core.h>

#include "tests/validators/rule_table.h"
#include "validators/load_policy.h"

namespace usher::testing {
namespace {

std::string house_policy(std::string_view expression, std::string_view more = {}) {
  return fmt::format("houseRules:\n- id: own\n  expression: |\n    {}\n  message: not here\n{}", expression, more);
}

std::string refusal_at_load(const std::string& text) {
  try {
    validators::load_policy(text, "p");
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "it loads";
}

Json job_with_image(std::string_view image, std::string_view metadata = {}, std::string_view spec = {}) {
  return job(metadata, "",
             fmt::format("containers: [{{name: a, image: '{}', resources: {{limits: {{nvidia.com/gpu: 8}}}}}}]", image),
             spec);
}

}  // namespace

TEST_CASE("one house rule serves every kind") {
  const Trial trial(house_policy("container.image.startsWith('example.com/')"));
  const auto [manifest, path] = GENERATE(table<std::string, std::string>({
      {"{apiVersion: v1, kind: Pod, spec: {initContainers: [{name: a, image: IMAGE}]}}",
       "spec.initContainers[0].image"},
      {"{apiVersion: batch/v1, kind: CronJob, spec: {jobTemplate: {spec: {template: {spec: {containers: [{image: "
       "IMAGE}]}}}}}}",
       "spec.jobTemplate.spec.template.spec.containers[0].image"},
      {"{apiVersion: ray.io/v1, kind: RayCluster, spec: {headGroupSpec: {template: {spec: {containers: [{image: "
       "IMAGE}]}}}}}",
       "spec.headGroupSpec.template.spec.containers[0].image"},
      {"{apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication, spec: {image: IMAGE, driver: {cores: 1}}}",
       "spec.image"},
      {"{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob, spec: {trainer: {image: IMAGE}}}",
       "spec.trainer.image"},
  }));
  const auto judged = [&, text = manifest](std::string_view image) {
    return trial.check(with(object_of(std::string(text).replace(text.find("IMAGE"), 5, image)), "metadata: {name: a}"));
  };
  CAPTURE(manifest);
  REQUIRE(found(judged("other/a")) == Ids{"E house/own"});
  CHECK(judged("other/a").findings[0].path.text() == path);
  CHECK(found(judged("example.com/a")).empty());
}

TEST_CASE("what a house rule sees") {
  const std::string expression = GENERATE(
      "workload.kind == 'Job' && workload.name == 'train' && workload.namespace == 'ml' && workload.queue == ''",
      "workload.labels.team == 'vision' && workload.labels['other'] == '' && !has(workload.labels.other)",
      "workload.requests['nvidia.com/gpu'].asInteger() == 24 && sign(workload.requests.cpu) == 0",
      "workload.podSets.map(p, p.count) == [3] && podSet.requests['nvidia.com/gpu'] == quantity('8')",
      "container.resources.limits['nvidia.com/gpu'] == '8' && size(podSet.containers) == 1",
      "user.name == 'alice' && 'ml' in user.groups && object.spec.parallelism == 3",
      "namespaceObject.metadata.labels.tier == 'gold' && namespaceObject.metadata.annotations.owner == 'bob'");
  const std::string home =
      "{apiVersion: v1, kind: Namespace, metadata: {name: ml, labels: {tier: gold}, annotations: {owner: bob}}}";
  const Json object = job_with_image("a", "labels: {team: vision}", "parallelism: 3");
  CAPTURE(expression);
  CHECK(found(Trial(house_policy(expression), home).check(object)).empty());
  CHECK(found(Trial(house_policy("!(" + expression + ")"), home).check(object)) == Ids{"E house/own"});
}

TEST_CASE("a house rule refuses only on evidence") {
  const Json object = job_with_image("a");
  CHECK(found(Trial(house_policy("namespaceObject.metadata.labels.tier == 'gold'")).check(object)).empty());
  CHECK(found(Trial(house_policy("false", "  match: {kinds: [JobSet]}")).check(object)).empty());
  CHECK(found(Trial(house_policy("false", "  match: {namespaces: [prod-*]}")).check(object)).empty());
  CHECK(
      found(Trial(house_policy("false", "  match: {namespaceSelector: {matchLabels: {a: b}}}")).check(object)).empty());
  CHECK(found(Trial(house_policy("false", "  match: workload.name == 'other'")).check(object)).empty());
  check_cases(Trial(house_policy("!podSet.spec.hostNetwork")),
              {{"an error", object, {"W house/not-evaluated"}, "no such key: hostNetwork"}});
  check_cases(Trial(house_policy("lists.range(2000).all(a, lists.range(2000).all(b, a + b >= 0))")),
              {{"too much work", object, {"W house/not-evaluated"}, "1,000,000 steps"}});
}

TEST_CASE("a house rule's remedy is tried") {
  const Trial trial(example("house-rules.yaml"));
  const Decision decision =
      trial.check(job("labels: {example.com/cost-center: cc-0001}", "", "containers: [{name: a, image: 'a:1'}]"));
  REQUIRE(found(decision) == Ids{"E house/own-registry"});
  CHECK(decision.findings[0].remedies.at(0).tried);
  CHECK_THAT(to_json(decision.findings[0].remedies[0].patch), says("registry.example.com/mirror/a:1"));
}

TEST_CASE("an update may keep an old breach of a house rule, but not grow it") {
  const Trial trial(house_policy("workload.requests['nvidia.com/gpu'].asInteger() <= 16"));
  const auto scaled = [&](std::string_view to) {
    return found(trial.decide(validators::Door::kValidate, job_with_image("a", "", to),
                              job_with_image("a", "", "parallelism: 4")));
  };
  CHECK(scaled("parallelism: 3") == Ids{"W house/own"});
  CHECK(scaled("parallelism: 5") == Ids{"E house/own"});
}

TEST_CASE("a mistake in a house rule is refused at load, with its line and column") {
  const std::string pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{image: a}]}}";
  const auto [text, expected] = GENERATE_COPY(table<std::string, std::string>({
      {house_policy("true &&\n    workload.lables.a == ''"),
       "p:5:14: house/own: unknown field \"lables\"; did you mean \"labels\"?"},
      {"houseRules: [{id: a, message: m, expression: 'user.name == ''a'' || 1'}]",
       "p:1:69: house/a: this is of type int"},
      {house_policy("container.resources.limits.cpu <= 4"), "p:4:36: house/own: \"<=\" does not take (string, int)"},
      {house_policy("authorizer.allowed()"), "p:4:5: house/own: unknown name \"authorizer\""},
      {house_policy("true", "  match: {kinds: [Jop]}"), "p:6:19: usher judges no kind \"Jop\""},
      {house_policy("true", "  field: workload.requests"), "p:6:10: \"field\" takes a field that users write"},
      {house_policy("true", "  remedy: {set: 1}"), "has no \"field\""},
      {house_policy("true", "- {id: own, message: m, expression: 'true'}"),
       "p:6:8: there is a rule \"house/own\" already"},
      {house_policy("true", "  examples: {failing: " + pod + "}"), "p:6:23: house/own: the failing example passes"},
      {house_policy("false", "  examples: {passing: " + pod + "}"), "the passing example fails"},
      {house_policy("user.name == ''", "  examples: {passing: " + pod + "}"), "is unknown"},
      {house_policy("container.image == 'b'",
                    "  field: container.image\n  remedy: {set: c}\n  examples: {failing: " + pod + "}"),
       "the remedy does not make the failing example pass"},
      {"waivers: [{rule: queue/forbidden, namespaces: [a], reason: r, until: 2030-01-01}]", "guards access"},
      {"namespaceRules: [{namespaces: [a], rules: {queue/forbidden: off}}]", "guards access"},
      {"waivers: [{rule: pod, namespaces: [a], reason: r, until: 2030-02-30}]", "takes a date"},
      {"waivers: [{rule: pod, workloads: [a], reason: r, until: 2030-01-01}]", "has no \"namespaces\""},
  }));
  CAPTURE(text);
  CHECK_THAT(refusal_at_load(text), says(expected));
}

TEST_CASE("severities differ by namespace") {
  const auto found_with = [](std::string_view entries, std::string_view cluster = {}) {
    return found(Trial(house_policy("false", fmt::format("namespaceRules: [{}]", entries)), cluster).check(job()));
  };
  CHECK(found_with("{namespaces: [m*], rules: {house/own: warning}}, {namespaces: [ml], rules: {house: off}}") ==
        Ids{"W house/own"});
  CHECK(found_with("{namespaces: [web], rules: {house: off}}") == Ids{"E house/own"});
  const std::string_view by_label = "{namespaceSelector: {matchLabels: {tier: trial}}, rules: {house: off}}";
  CHECK(found_with(by_label, "{apiVersion: v1, kind: Namespace, metadata: {name: ml, labels: {tier: trial}}}").empty());
  CHECK(found_with(by_label, "{apiVersion: v1, kind: Namespace, metadata: {name: ml}}") == Ids{"E house/own"});
  CHECK(found_with(by_label) == Ids{"W house/own"});
}

TEST_CASE("a waiver holds for its workloads until its last day") {
  std::optional<Trial> trial;  // A finding points into its policy.
  const auto waived = [&](std::string_view scope) {
    return trial.emplace(house_policy("false", fmt::format("waivers: [{{rule: house/own, reason: r, {}}}]", scope)))
        .check(job());
  };
  CHECK(found(waived("namespaces: [ml], workloads: [Job/tr*], until: 2999-01-01")).empty());
  CHECK(found(waived("namespaces: [ml], workloads: [JobSet/train], until: 2999-01-01")) == Ids{"E house/own"});
  CHECK(found(waived("namespaces: [web], until: 2999-01-01")) == Ids{"E house/own"});
  CHECK_THAT(said(waived("namespaces: [ml], until: 2020-01-01")), says("its waiver ended on 2020-01-01"));

  using namespace std::chrono;
  const Waiver waiver{.until = "2027-03-31"};
  CHECK_FALSE(waiver.has_ended(sys_days(2027y / April / 1) - 1s));
  CHECK(waiver.has_ended(sys_days(2027y / April / 1)));
}

TEST_CASE("neither a family's waiver nor a namespace's severity opens a queue") {
  const Trial trial(R"(
queues: {tree: [{name: closed, submit: {}}]}
namespaceRules: [{namespaces: [ml], rules: {queue: off}}]
waivers: [{rule: queue, namespaces: [ml], reason: r, until: 2999-01-01}])");
  CHECK(found(trial.check(job("labels: {usher.internal/queue: closed}"))) == Ids{"E queue/forbidden"});
}

}  // namespace usher::testing
