#include <set>
#include "base/json.h"
#include "workload/workload.h"

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

struct KindCase {
  std::string api_version;
  std::string kind;
  std::string body;  // POD stands for a pod template's fields, and META for its metadata's
  std::vector<Count> counts;
};

const std::vector<KindCase>& kind_cases() {
  static const std::string kRay =
      "{headGroupSpec: {template: {POD}}, workerGroupSpecs: [{replicas: 2, numOfHosts: 4, template: {POD}}, {template: "
      "{POD}}]}";
  static const std::string kSubmitter = "submitterPodTemplate: {metadata: {META}, spec: {restartPolicy: Never}}";
  static const std::string kRoles = "{Master: {template: {POD}}, Worker: {replicas: 3, template: {POD}}}";
  static const std::string kFlow =
      "{templates: [{name: a, metadata: {META}, container: {image: a}}, "
      "{steps: [[{inline: {metadata: {META}, script: {image: a}}}]]}]}";
  static const std::string kTasks =
      "{tasks: [{taskSpec: {metadata: {META}, steps: [{image: a}]}}], "
      "finally: [{taskSpec: {metadata: {META}, steps: [{image: a}]}}]}";
  static const std::vector<KindCase> kCases{
      {"v1", "Pod", "{POD}", {1}},
      {"batch/v1", "Job", "spec: {parallelism: 4, completions: 3, template: {POD}}", {3}},
      {"batch/v1", "CronJob", "spec: {jobTemplate: {spec: {parallelism: 2, template: {POD}}}}", {2}},
      {"jobset.x-k8s.io/v1alpha2",
       "JobSet",
       "spec: {replicatedJobs: [{name: a, replicas: 3, template: {spec: {parallelism: 2, completions: 2, template: "
       "{POD}}}}]}",
       {6}},
      {"apps/v1", "Deployment", "spec: {replicas: 0, template: {POD}}", {0}},
      {"apps/v1", "StatefulSet", "spec: {replicas: 3, template: {POD}}", {3}},
      {"apps/v1", "ReplicaSet", "spec: {template: {POD}}", {1}},
      {"apps/v1", "DaemonSet", "spec: {template: {POD}}", {std::nullopt}},
      {"leaderworkerset.x-k8s.io/v1",
       "LeaderWorkerSet",
       "spec: {replicas: 9, leaderWorkerTemplate: {size: 4, leaderTemplate: {POD}, workerTemplate: {POD}}}",
       {1, 3}},
      {"leaderworkerset.x-k8s.io/v1",
       "LeaderWorkerSet",
       "spec: {leaderWorkerTemplate: {size: 4, workerTemplate: {POD}}}",
       {4}},
      {"kubeflow.org/v1", "PyTorchJob", "spec: {pytorchReplicaSpecs: " + kRoles + "}", {1, 3}},
      {"kubeflow.org/v1", "TFJob", "spec: {tfReplicaSpecs: " + kRoles + "}", {1, 3}},
      {"kubeflow.org/v1", "JAXJob", "spec: {jaxReplicaSpecs: {Worker: {replicas: 3, template: {POD}}}}", {3}},
      {"kubeflow.org/v1", "XGBoostJob", "spec: {xgbReplicaSpecs: " + kRoles + "}", {1, 3}},
      {"kubeflow.org/v1", "PaddleJob", "spec: {paddleReplicaSpecs: " + kRoles + "}", {1, 3}},
      {"kubeflow.org/v2beta1",
       "MPIJob",
       "spec: {mpiReplicaSpecs: {Launcher: {template: {POD}}, Worker: {replicas: 3, template: {POD}}}}",
       {1, 3}},
      {"trainer.kubeflow.org/v1alpha1",
       "TrainJob",
       "spec: {trainer: {numNodes: 5}, runtimePatches: [{trainingRuntimeSpec: {template: {spec: {replicatedJobs: "
       "[{name: node, template: {spec: {template: {POD}}}}]}}}}]}",
       {5}},
      {"ray.io/v1", "RayCluster", "spec: " + kRay, {1, 8, 0}},
      {"ray.io/v1", "RayJob", "spec: {" + kSubmitter + ", rayClusterSpec: " + kRay + "}", {1, 8, 0, 1}},
      {"ray.io/v1",
       "RayCronJob",
       "spec: {jobTemplate: {" + kSubmitter + ", rayClusterSpec: " + kRay + "}}",
       {1, 8, 0, 1}},
      {"sparkoperator.k8s.io/v1beta2",
       "ScheduledSparkApplication",
       "spec: {template: {driver: {META}, executor: {instances: 6, template: {POD}}}}",
       {1, 6}},
      {"ray.io/v1", "RayService", "spec: {rayClusterConfig: " + kRay + "}", {1, 8, 0}},
      {"workload.codeflare.dev/v1beta2",
       "AppWrapper",
       "spec: {components: [{template: {apiVersion: batch/v1, kind: Job, spec: {parallelism: 2, template: {POD}}}}, "
       "{podSets: [{path: 'template.parts[1]', replicas: 7}], template: {parts: [{}, {POD}]}}]}",
       {2, 7}},
      {"sparkoperator.k8s.io/v1beta2",
       "SparkApplication",
       "spec: {driver: {META}, executor: {instances: 6, template: {POD}}}",
       {1, 6}},
      {"batch.volcano.sh/v1alpha1",
       "Job",
       "spec: {tasks: [{name: a, replicas: 2, template: {POD}}, {name: b, template: {POD}}]}",
       {2, 0}},
      {"batch.volcano.sh/v1alpha1",
       "CronJob",
       "spec: {jobTemplate: {spec: {tasks: [{name: a, replicas: 2, template: {POD}}]}}}",
       {2}},
      {"argoproj.io/v1alpha1", "Rollout", "spec: {replicas: 3, template: {POD}}", {3}},
      {"argoproj.io/v1alpha1", "Workflow", "spec: " + kFlow, {1, 1}},
      {"argoproj.io/v1alpha1", "WorkflowTemplate", "spec: " + kFlow, {1, 1}},
      {"argoproj.io/v1alpha1", "CronWorkflow", "spec: {workflowSpec: " + kFlow + "}", {1, 1}},
      {"tekton.dev/v1", "Task", "{metadata: {META}, spec: {steps: [{}, {}]}}", {1}},
      {"tekton.dev/v1", "TaskRun", "{metadata: {META}, spec: {taskRef: {name: a}}}", {1}},
      {"tekton.dev/v1", "Pipeline", "spec: " + kTasks, {1, 1}},
      {"tekton.dev/v1", "PipelineRun", "spec: {pipelineSpec: " + kTasks + "}", {1, 1}},
      {"serving.kserve.io/v1beta1", "InferenceService", "spec: {predictor: {minReplicas: 2, model: {}, META}}", {2}},
      {"serving.kserve.io/v1alpha1",
       "LLMInferenceService",
       "{metadata: {META}, spec: {replicas: 2, template: {}}}",
       {2}},
      {"kubeflow.org/v1beta1",
       "Experiment",
       "spec: {trialTemplate: {trialSpec: {apiVersion: batch/v1, kind: Job, spec: {template: {POD}}}}}",
       {}},
      {"kubeflow.org/v1", "Notebook", "{metadata: {META}, spec: {template: {spec: {}}}}", {1}},
      {"keda.sh/v1alpha1", "ScaledJob", "spec: {jobTargetRef: {parallelism: 3, template: {POD}}}", {3}},
      {"orchestration.aibrix.ai/v1alpha1",
       "StormService",
       "spec: {replicas: 2, template: {spec: {roles: [{replicas: 3, podGroupSize: 2, template: {POD}}]}}}",
       {12}},
      {"orchestration.aibrix.ai/v1alpha1", "RayClusterFleet", "spec: {template: {spec: " + kRay + "}}", {1, 8, 0}},
      {"apps.nvidia.com/v1alpha1", "NIMService", "spec: {replicas: 2, META}", {2}},
      {"grove.io/v1alpha1",
       "PodCliqueSet",
       "spec: {template: {cliques: [{name: a, META, spec: {replicas: 2, podSpec: {}}}], podCliqueScalingGroups: "
       "[{cliqueNames: [a], minAvailable: 3}]}}",
       {6}},
      {"example.com/v1", "Sweep", "spec: {roles: [{size: 4, pod: {POD}}, {pod: {POD}}]}", {4, std::nullopt}},
  };
  return kCases;
}

constexpr std::string_view kSweepPolicy =
    "kinds: [{group: example.com, kind: Sweep, podSets: [{template: 'spec.roles[].pod', count: 'spec.roles[].size'}]}]";

Json object_of_kind(const KindCase& row, const std::string& label) {
  std::string body = row.body;
  const auto fill = [&](std::string_view mark, const std::string& text) {
    for (std::size_t at = body.find(mark); at != std::string::npos; at = body.find(mark))
      body.replace(at, mark.size(), text);
  };
  fill("POD", "metadata: {META}, spec: {}");
  fill("META", "annotations: {usher.internal/node-label-expression: '" + label + "'}");
  Json object = with(object_of(body), "metadata: {name: a}");
  object["apiVersion"] = row.api_version;
  object["kind"] = row.kind;
  return object;
}

// Every place in an object, as a pointer.
void places_in(const Json& value, const Json::json_pointer& at, std::vector<Json::json_pointer>& places) {
  if (!at.empty()) places.push_back(at);
  if (!value.is_structured()) return;
  for (const auto& [key, child] : value.items()) places_in(child, at / key, places);
}

}  // namespace

TEST_CASE("each kind has its pod sets, an allowed object and a refused one") {
  const Trial trial(kSweepPolicy);
  std::set<const Kind*> covered;
  for (const KindCase& row : kind_cases()) {
    CAPTURE(row.api_version, row.kind);
    const Kind* kind = find_kind(row.api_version, row.kind, trial.policy.kinds);
    REQUIRE(kind != nullptr);
    covered.insert(kind);

    Json allowed = object_of_kind(row, "gpu");
    const Document document = parse_json(allowed.dump());
    std::vector<Count> counts;
    for (const PodSet& pods : decode(document.root(), *kind, "ml", trial.cluster).pod_sets)
      counts.push_back(pods.count);
    CHECK(counts == row.counts);

    const Decision admitted = trial.admit(allowed);
    CAPTURE(said(admitted));
    CHECK(found(admitted).empty());
    // The tasks of a PipelineRun share one selector, so a label that one of them asks for has no place.
    const bool is_patched = row.kind != "TrainJob" && row.kind != "PipelineRun" && !kind->is_run_by_others;
    CHECK(admitted.notices.size() == (is_patched ? std::max<std::size_t>(counts.size(), 1) : 0));
    CHECK(trial.admit(allowed).patch.empty());
    CHECK(found(trial.check(object_of_kind(row, "a && b"))).at(0) == "E label/expression");
  }
  CHECK(std::ssize(covered) == std::ranges::count(built_in_kinds(), false, &Kind::makes_no_pods) + 1);
}

TEST_CASE("a built-in kind, written out in a policy under another name, gets the same findings") {
  const std::string policy = R"(
rules: {}
kinds:
  - group: example.com
    kind: Torch
    podSets: [{at: "spec.pytorchReplicaSpecs.*", template: template, count: replicas, defaultCount: 1}]
    adapter: kubeflow
    validated: withThePod
    traits: [podsRunTogether]
    passesOnKeysOf: Volcano
    kueue: {queueLabel: object}
  - group: example.com
    kind: Groups
    under: spec.leaderWorkerTemplate
    podSets:
      - {at: ., name: leader, template: leaderTemplate, defaultCount: 1}
      - {at: ., name: worker, template: workerTemplate, count: size, defaultCount: 1}
    adapter: leaderWorkerSet
    validated: withThePod
    traits: [templatesMutable, podsRunTogether, checksPodSetGroups]
    passesOnKeysOf: Volcano
    kueue: {queueLabel: object}
)";
  const Trial trial(policy, example("cluster.yaml"));
  const std::string pod = GENERATE(
      as<std::string>(), "spec: {containers: [{name: pytorch, image: a, resources: {requests: {cpu: 60}}}]}",
      "spec: {containers: [{name: main, volumeMounts: [{name: lost, mountPath: /lost}]}]}",
      "spec: {containers: [{name: pytorch, image: a, imagePullpolicy: Never, resources: {requests: {a.io/b: 1}}}]}",
      "metadata: {annotations: {kueue.x-k8s.io/queue-name: a}}, spec: {containers: [{name: pytorch, image: a}]}");
  const std::string metadata = "metadata: {name: a, labels: {kueue.x-k8s.io/queue-name: training}}";
  const auto findings_of = [&](const std::string& spec, const std::string& api_version, const std::string& kind) {
    const Decision decision =
        trial.check(object_of("{apiVersion: " + api_version + ", kind: " + kind + ", " + metadata + ", " + spec + "}"));
    std::string text;
    for (const Finding& finding : decision.findings) {
      text += std::string(finding.rule) + ' ' + std::string(name_of(finding.severity)) + ' ' + finding.path.text() +
              ' ' + finding.message + ' ' + finding.hint + '\n';
    }
    for (std::size_t at = text.find(kind); at != std::string::npos; at = text.find(kind)) text.erase(at, kind.size());
    return text;
  };
  CAPTURE(pod);
  const std::string torch = "spec: {pytorchReplicaSpecs: {Worker: {replicas: 400, template: {" + pod + "}}}}";
  CHECK_FALSE(findings_of(torch, "example.com/v1", "Torch").empty());
  CHECK(findings_of(torch, "example.com/v1", "Torch") == findings_of(torch, "kubeflow.org/v1", "PyTorchJob"));
  const std::string groups = "spec: {leaderWorkerTemplate: {size: 400, workerTemplate: {" + pod + "}}}";
  CHECK_FALSE(findings_of(groups, "example.com/v1", "Groups").empty());
  CHECK(findings_of(groups, "example.com/v1", "Groups") ==
        findings_of(groups, "leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet"));
}

TEST_CASE("a policy's description of an operator's kind replaces the built-in one") {
  const Trial trial("kinds: [{group: ray.io, kind: RayJob, podSets: [{template: spec.pod}]}]");
  CHECK(find_kind("ray.io/v1", "RayJob", trial.policy.kinds) == trial.policy.kinds.data());
  CHECK(all_kinds(trial.policy.kinds).size() == built_in_kinds().size());
}

TEST_CASE("other kinds are not judged") {
  const Decision decision = Trial().check(with(job("labels: x"), "apiVersion: example.com/v1"));
  CHECK_FALSE(decision.judged);
  CHECK(decision.kind.empty());
  CHECK(decision.verdict == Verdict::kAllow);
}

TEST_CASE("a value of any type in any place makes no rule throw, and no patch that fails to apply") {
  Trial trial(example("policy.yaml") + "  writeTo: example.com/queue\nmode: warn\n" + std::string(kSweepPolicy),
              example("cluster.yaml"));
  std::vector<Json> objects{object_of(example("allowed.yaml"))};
  for (const KindCase& row : kind_cases())
    objects.push_back(with(object_of_kind(row, "gpu"), "metadata: {labels: {usher.internal/queue: vision}}"));
  const Json odd = GENERATE(Json(), Json(-1), Json("x"), Json::array({1, Json::object()}), Json::object());
  for (const Json& sound : objects) {
    std::vector<Json::json_pointer> places;
    places_in(sound, Json::json_pointer(), places);
    for (const Json::json_pointer& place : places) {
      Json object = sound;
      object[place] = odd;
      CAPTURE(object.dump());
      CHECK_NOTHROW(trial.admit(object, place.to_string().size() % 2 == 0 ? sound : Json()));
    }
  }
}

}  // namespace usher::testing
