#include "base/json.h"
#include "validators/decide.h"
#include "validators/judge.h"

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

Json gpu_job(const std::string& queue, int pods) {
  return job("labels: {kueue.x-k8s.io/queue-name: " + queue + "}", "",
             "containers: [{resources: {limits: {nvidia.com/gpu: 8}}}]", "parallelism: " + std::to_string(pods));
}

bool passes(const Trial& trial, Json object, const Json& before = {}) { return !trial.admit(object, before).refuses(); }

}  // namespace

TEST_CASE("an update answers only for what it brings") {
  const Trial trial(example("policy.yaml"), example("cluster.yaml"));
  const Json faulty =
      job("labels: {usher.internal/queue: batch}", "annotations: {usher.internal/node-label-expression: a && b}");
  REQUIRE_FALSE(passes(trial, faulty));
  const auto [change, allowed] = GENERATE(table<std::string, bool>({
      {"spec: {parallelism: 9}", true},
      {"spec: {suspend: true}", true},
      {"metadata: {labels: {team: a}, finalizers: []}", true},
      {"metadata: {labels: {usher.internal/queue: vision}}", true},
      {"metadata: {labels: {usher.internal/queue: nowhere}}", false},
      {"spec: {template: {metadata: {annotations: {usher.internal/node-label-expression: a && c}}}}", false},
      {"metadata: {annotations: {usher.internal/node-label-expression: a && b}}", false},
      {"metadata: {deletionTimestamp: now, labels: {usher.internal/queue: nowhere}}", true},
  }));
  CAPTURE(change);
  CHECK(passes(trial, with(faulty, change), faulty) == allowed);
}

TEST_CASE("a request that was too large may shrink, and may not grow") {
  const Trial trial("", example("cluster.yaml"));
  CHECK(passes(trial, gpu_job("training", 8), gpu_job("training", 8)));
  CHECK(passes(trial, gpu_job("training", 7), gpu_job("training", 8)));
  CHECK_FALSE(passes(trial, gpu_job("training", 9), gpu_job("training", 8)));
  CHECK_FALSE(passes(trial, gpu_job("training", 5), gpu_job("training", 4)));
}

TEST_CASE("scaling down is never new, even below a slice") {
  const Json sliced = with(gpu_job("training", 4),
                           "spec: {template: {metadata: {annotations: {kueue.x-k8s.io/podset-slice-required-topology: "
                           "rack, kueue.x-k8s.io/podset-slice-size: '4'}}}}");
  const Json smaller = with(sliced, "spec: {parallelism: 0}");
  CHECK_FALSE(passes(Trial(), smaller));
  CHECK(passes(Trial(), smaller, sliced));
}

TEST_CASE("a fault stays old when a pod set is added before it") {
  const std::string faulty = "{groupName: a, replicas: 1, template: {metadata: {labels: {a: b c}}}}";
  const auto cluster_of = [](const std::string& groups) {
    return object_of("{apiVersion: ray.io/v1, kind: RayCluster, spec: {workerGroupSpecs: [" + groups + "]}}");
  };
  CHECK(passes(Trial(), cluster_of("{groupName: b, template: {}}, " + faulty), cluster_of(faulty)));
  CHECK_FALSE(passes(Trial(), cluster_of(faulty + ", " + faulty), cluster_of(faulty)));
}

TEST_CASE("a controller's work passes, and only a controller's") {
  Trial trial("queues: {required: true}\ncontrollers: ['system:serviceaccount:ours:*']");
  const std::string owner = "ownerReferences: [{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, controller: true}]";
  CHECK_FALSE(passes(trial, job(owner)));
  CHECK_FALSE(passes(trial, job("deletionTimestamp: now")));
  trial.user.name = "system:serviceaccount:ml:jobset-controller-manager";
  CHECK_FALSE(passes(trial, job(owner)));

  trial.user.name =
      GENERATE("system:serviceaccount:jobset-system:jobset-controller-manager",
               "system:serviceaccount:kube-system:cronjob-controller", "system:serviceaccount:ours:operator");
  CHECK(passes(trial, job(owner)));
  CHECK(passes(trial, job("", "", "nodeSelector: {a: b c}"), job()));
  CHECK_FALSE(passes(trial, job()));
  CHECK_FALSE(passes(trial, job("ownerReferences: [{apiVersion: example.com/v1, kind: Flow, controller: true}]")));
  // The Spark operator does not mark its scheduled applications' owner as their controller.
  CHECK(passes(trial, job("ownerReferences: [{apiVersion: batch/v1, kind: CronJob}]")));
}

TEST_CASE("deletions and subresources are not judged") {
  const Trial trial;
  const Document faulty = parse_json(job("labels: x").dump());
  const auto judged = [&](const validators::Request& request) {
    return validators::decide(request, {trial.policy, trial.cluster}).judged;
  };
  CHECK(judged({.object = &faulty.root()}));
  CHECK_FALSE(judged({.operation = validators::Operation::kDelete, .old_object = &faulty.root()}));
  CHECK_FALSE(judged({.operation = validators::Operation::kUpdate, .object = &faulty.root(), .subresource = "status"}));
}

TEST_CASE("the policy sets exemptions, modes and severities") {
  const Json faulty = job("", "annotations: {usher.internal/node-label-expression: a && b}");
  CHECK_FALSE(Trial(GENERATE("exempt: {users: [alice]}", "exempt: {groups: [ml]}", "exempt: {namespaces: ['m*']}"))
                  .check(faulty)
                  .judged);

  const Decision warned =
      Trial("mode: audit\nnamespaceModes: [{namespace: 'm*', mode: warn}, {namespace: ml, mode: enforce}]")
          .check(faulty);
  CHECK(warned.verdict == Verdict::kDeny);
  CHECK(warned.mode == Mode::kWarn);
  CHECK_FALSE(warned.refuses());

  CHECK(found(Trial("rules: {label: 'off'}").check(faulty)).empty());
  CHECK(found(Trial("rules: {label: 'off', label/expression: warning}").check(faulty)) == Ids{"W label/expression"});
}

TEST_CASE("the webhook honours a waiver only where the policy lists it") {
  const Json waived = job("annotations: {usher.internal/ignore: 'queue/unknown, label/expression'}",
                          "annotations: {usher.internal/node-label-expression: a && b}");
  CHECK(found(Trial().check(waived)).empty());
  CHECK_FALSE(passes(Trial(), waived));
  CHECK(passes(Trial("waivable: [label]"), waived));
  CHECK_FALSE(
      passes(Trial("waivable: [queue]\nqueues: {required: true}"), job("annotations: {usher.internal/ignore: queue}")));
}

TEST_CASE("findings are capped, with errors first and a count of the rest") {
  std::string labels;
  for (int i = 0; i < 1000; ++i) labels += "k" + std::to_string(i) + ": 1, ";
  const Decision decision = Trial().check(job("annotations: {prometheus.io/port: '1'}", "labels: {" + labels + "}"));
  CHECK(found(decision) == Ids(Decision::kMostFindings, "E structure/not-a-string"));
  CHECK(decision.omitted_findings == 901);
}

TEST_CASE("a rule that throws costs only its own findings") {
  const validators::Rule failing{.id = "label/failing",
                                 .check = [](const validators::Subject& subject, Report& report) {
                                   report.error(*subject.workload.object, "half done", "");
                                   throw std::runtime_error("bug");
                                 }};
  const Trial trial;
  const Document faulty = parse_json(job("labels: x").dump());
  const Workload workload = decode(faulty.root(), *find_kind("batch/v1", "Job"), "ml", {});
  const validators::Context context{
      .policy = trial.policy, .cluster = trial.cluster, .rules = validators::RuleSet(std::vector{failing})};
  const validators::Judgement judgement = judge(validators::Subject(workload, {}, context));
  CHECK(judgement.failed == std::vector<std::string_view>{"label/failing"});
  REQUIRE(judgement.findings.size() == 1);
  CHECK(judgement.findings[0].rule == "structure/not-a-map");
}

}  // namespace usher::testing
