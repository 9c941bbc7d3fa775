// Kinds whose controllers build pods or submit other objects. tests/data/cases/wrapping has the cases of each kind.
#include "tests/support/catch.h"
#include "tests/validators/trial.h"
#include "validators/undescribed.h"
#include "workload/pod_builder.h"
#include "workload/read_kind.h"

#include "base/json.h"

namespace usher::testing {
namespace {

using validators::Door;

constexpr std::string_view kLabelledQueue = R"(
rules: {}
nodeLabels: {partitionKeys: [pool]}
queues:
  required: true
  tree:
    - {name: vision, accessibleLabels: [gpu], defaultLabel: gpu}
    - {name: closed, submit: {users: ["system:serviceaccount:ml:runner"]}}
)";

Json named(std::string_view api_version, std::string_view kind, std::string_view spec, std::string_view labels = {}) {
  return object_of("{apiVersion: " + std::string(api_version) + ", kind: " + std::string(kind) +
                   ", metadata: {name: a, labels: {" + std::string(labels) + "}}, spec: {" + std::string(spec) + "}}");
}

Json workflow(std::string_view spec, std::string_view labels = {}) {
  return named("argoproj.io/v1alpha1", "Workflow", spec, labels);
}

std::string job_with(std::string_view container, std::string_view labels = {}) {
  return "{apiVersion: batch/v1, kind: Job, metadata: {labels: {" + std::string(labels) +
         "}}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, " + std::string(container) +
         "}]}}}}";
}

Json submitting(const std::string& manifest, std::string_view spec = {}, std::string_view labels = {}) {
  Json object = workflow(std::string(spec) + " templates: [{name: a, resource: {action: create}}]", labels);
  object["spec"]["templates"][0]["resource"]["manifest"] = manifest;
  return object;
}

Json experiment(const std::string& trial) {
  return named("kubeflow.org/v1beta1", "Experiment", "trialTemplate: {trialSpec: " + trial + "}");
}

}  // namespace

TEST_CASE("in the webhook a kind's own parameters are unknown, and no other placeholder is") {
  const Trial trial("rules: {}", example("cluster.yaml"));
  const auto admitted = [&](Json object) { return found(trial.admit(object)); };
  const auto with_class = [](const std::string& name) {
    return workflow("templates: [{name: a, priorityClassName: '" + name + "', container: {image: a}}]");
  };
  CHECK(admitted(with_class("{{inputs.parameters.class}}")).empty());
  CHECK(admitted(with_class("$(class)")) == Ids{"E pod/invalid"});
  CHECK(admitted(workflow("templates: [{name: a, container: {image: '{{x}}'}, nodeSelector: {'{{k}}': '{{v}}'}, "
                          "podSpecPatch: 'containers: [{name: main, resources: {limits: {cpu: {{n}} }}}]'}]"))
            .empty());
  CHECK(admitted(submitting(job_with("image: a, resources: {limits: {cpu: {{n}} }}"))).empty());
  CHECK(admitted(experiment(job_with("image: '${trialParameters.image}'"))).empty());
  CHECK(admitted(experiment(job_with("image: '{{image}}'"))) == Ids{"W pod/image"});
}

TEST_CASE("a patch may change the controller's own containers without naming their image") {
  const auto patching = [](const std::string& list, const std::string& name) {
    return found(Trial("rules: {}")
                     .check(workflow("templates: [{name: a, container: {image: a}, podSpecPatch: '" + list +
                                     ": [{name: " + name + ", resources: {limits: {cpu: 1}}}]'}]")));
  };
  CHECK(patching("containers", "wait").empty());
  CHECK(patching("initContainers", "init").empty());
  CHECK(patching("containers", "mian") == Ids{"W pod/left-out"});
}

TEST_CASE("a fault that many pods share is told once, at the line that was written") {
  const Decision decision =
      Trial("rules: {}")
          .check(named("tekton.dev/v1", "Task",
                       "stepTemplate: {image: a, env: [{name: A, value: 1}]}, steps: [{name: a}, {name: b}, {}]"));
  REQUIRE(found(decision) == Ids{"E structure/wrong-type"});
  CHECK(decision.findings[0].path.text() == "spec.stepTemplate.env[0].value");
  CHECK(sure_remedy(decision.findings[0]) != nullptr);
}

TEST_CASE("a pod's field in a built container is sent to where the controller reads it") {
  const auto advice = [](const Json& object) { return said(Trial("rules: {}").check(object)); };
  const auto step_with = [](const std::string& entry) {
    return workflow("templates: [{name: a, container: {image: a, " + entry + "}}]");
  };
  CHECK_THAT(advice(step_with("nodeSelector: {a: b}")), says("move it under spec.templates[0]"));
  CHECK_THAT(advice(step_with("imagePullSecrets: [{name: a}]")), says("move it under spec\n"));
  CHECK_THAT(advice(named("tekton.dev/v1", "Task", "steps: [{image: a, nodeSelector: {a: b}}]")),
             says("remove it") && !says("move it under"));
}

TEST_CASE("no field of a built pod is renamed without asking, and no edit reaches into a string") {
  const Trial trial("rules: {}");
  const Decision typo = trial.check(named("tekton.dev/v1", "Task", "steps: [{image: a, resource: {}}]"));
  REQUIRE(found(typo) == Ids{"E structure/unknown-field"});
  CHECK(sure_remedy(typo.findings[0]) == nullptr);

  const Decision inside = trial.check(submitting(job_with("image: a, env: [{name: A, value: 1}]")));
  REQUIRE(found(inside) == Ids{"E structure/wrong-type"});
  CHECK(inside.findings[0].path.text() ==
        "spec.templates[0].resource.manifest.spec.template.spec.containers[0].env[0].value");
  for (const Remedy& remedy : inside.findings[0].remedies) CHECK((remedy.edits.empty() && remedy.patch.empty()));
}

TEST_CASE("a queue's label is written where the controller reads it, and only once") {
  const Trial trial(kLabelledQueue);
  const std::string queue = "usher.internal/queue: vision";
  const std::string task = "pipelineSpec: {tasks: [{name: a, taskSpec: {steps: [{image: a}]}}]}";
  auto [object, pointer] = GENERATE_REF(table<Json, std::string>({
      {workflow("templates: [{name: a, container: {image: a}}]", queue), "/spec/templates/0/nodeSelector"},
      {workflow("nodeSelector: {os: linux}, templates: [{name: a, container: {image: a}}]", queue),
       "/spec/nodeSelector"},
      {workflow("workflowTemplateRef: {name: a}", queue), "/spec/nodeSelector"},
      {named("tekton.dev/v1", "PipelineRun", task, queue), "/spec/taskRunTemplate/podTemplate/nodeSelector"},
      {named("tekton.dev/v1beta1", "PipelineRun", task, queue), "/spec/podTemplate/nodeSelector"},
      {named("serving.kserve.io/v1beta1", "InferenceService", "predictor: {model: {}}", queue),
       "/spec/predictor/nodeSelector"},
      {experiment(job_with("image: a", queue)), "/spec/trialTemplate/trialSpec/spec/template/spec/nodeSelector"},
  }));
  CAPTURE(object.dump());
  Json applied_again = object;
  CHECK(found(trial.admit(object)).empty());
  CHECK(object.value(Json::json_pointer(pointer + "/pool"), "") == "gpu");
  CHECK(trial.admit(object).patch.empty());
  CHECK(found(trial.admit(applied_again, object)).empty());
  CHECK(applied_again == object);
}

TEST_CASE("each template is placed by the first template that calls it") {
  const Document document = parse_json(workflow(R"(templates: [
      {name: one, nodeSelector: {pool: one}, dag: {tasks: [{template: a}, {template: a}, {template: b}]}},
      {name: two, nodeSelector: {pool: two}, dag: {tasks: [{template: b}, {template: c}]}},
      {name: three, nodeSelector: {pool: three}, steps: [[{template: d}]]},
      {name: a, container: {}}, {name: b, container: {}}, {name: c, container: {}}, {name: d, container: {}},
      {name: e, container: {}}])")
                                           .dump());
  const Kind& kind = *find_kind("argoproj.io/v1alpha1", "Workflow");
  const Workload workload = decode(document.root(), kind, "ml", Trial().cluster);
  Ids pools;
  for (const PodSet& pods : workload.pod_sets) pools.emplace_back(pods.node_selector["pool"].text());
  CHECK(pools == Ids{"one", "one", "two", "three", ""});
}

TEST_CASE("a task's steps share a LimitRange's default request") {
  const Trial trial("rules: {}", R"(
apiVersion: v1
kind: LimitRange
metadata: {name: a, namespace: ml}
spec: {limits: [{type: Container, defaultRequest: {cpu: 2}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a, namespace: ml}
spec: {hard: {requests.cpu: 3}}
)");
  const auto run = [&](const std::string& step) {
    return found(trial.check(named("tekton.dev/v1", "TaskRun", "taskSpec: {steps: [" + step + ", " + step + "]}")));
  };
  CHECK(run("{image: a}").empty());
  CHECK(run("{image: a, computeResources: {requests: {cpu: 2}}}") == Ids{"E pod/quota"});
}

TEST_CASE("a definition needs no queue, and a run does") {
  const Trial trial(kLabelledQueue);
  const std::string spec = "templates: [{name: a, container: {image: a}}]";
  CHECK(found(trial.check(named("argoproj.io/v1alpha1", "WorkflowTemplate", spec))).empty());
  CHECK(found(trial.check(workflow(spec))) == Ids{"E queue/missing"});
  CHECK(found(trial.check(experiment(job_with("image: a")))) == Ids{"E queue/missing"});
}

TEST_CASE("a parameter is no way round the lists of who may use a label") {
  Json object = workflow(
      "podMetadata: {annotations: {usher.internal/node-label-expression: '{{label}}'}}, "
      "templates: [{name: a, container: {image: a}}]",
      "usher.internal/queue: vision");
  CHECK(Trial("nodeLabels: {partitionKeys: [pool]}").decide(Door::kValidate, object).findings.empty());
  object = workflow("templates: [{name: a, nodeSelector: {pool: '{{pool}}'}, container: {image: a}}]",
                    "usher.internal/queue: vision");
  CHECK(found(Trial(kLabelledQueue).decide(Door::kValidate, object)) == Ids{"E label/not-accessible"});
}

TEST_CASE("a manifest is judged as the account that will create it") {
  const Trial trial(kLabelledQueue);
  const std::string job = job_with("image: a", "usher.internal/queue: closed");
  const std::string queue = "usher.internal/queue: vision";
  CHECK(found(trial.check(submitting(job, "serviceAccountName: runner,", queue))).empty());
  CHECK(found(trial.check(submitting(job, "", queue))) == Ids{"E queue/forbidden"});
}

TEST_CASE("an update is not refused for a fault that a wrapped object had before") {
  const Trial trial("rules: {}");
  const Json faulty = experiment(job_with("image: a, resources: {requests: {a.io/b: 1}}"));
  CHECK(found(trial.decide(Door::kValidate, faulty)) == Ids{"E pod/invalid"});
  CHECK(found(trial.decide(Door::kValidate, with(faulty, "spec: {maxTrialCount: 9}"), faulty)) == Ids{"W pod/invalid"});
}

TEST_CASE("what a controller makes for an object that was judged is not judged again") {
  Trial trial(kLabelledQueue);
  const auto [account, api_version, owner] = GENERATE(table<std::string, std::string, std::string>({
      {"argo:argo", "argoproj.io/v1alpha1", "Workflow"},
      {"tekton-pipelines:tekton-pipelines-controller", "tekton.dev/v1", "TaskRun"},
      {"kubeflow:katib-controller", "kubeflow.org/v1beta1", "Trial"},
      {"aibrix-system:aibrix-controller-manager", "orchestration.aibrix.ai/v1alpha1", "RoleSet"},
  }));
  CAPTURE(owner);
  const Json child = with(object_of(job_with("image: a")),
                          "metadata: {ownerReferences: [{apiVersion: " + api_version + ", kind: " + owner + "}]}");
  CHECK(trial.decide(Door::kValidate, child).verdict == Verdict::kDeny);
  trial.user = {"system:serviceaccount:" + account, {}};
  CHECK(trial.decide(Door::kValidate, child).verdict == Verdict::kAllow);
}

TEST_CASE("an object with more pods than usher builds is told so") {
  std::string templates = "templates: [";
  for (std::size_t i = 0; i <= PodBuilder::kMostPods; ++i) templates += "{container: {image: a}},";
  CHECK(found(Trial("rules: {}").check(workflow(templates + "]"))) == Ids{"W structure/too-large"});
}

TEST_CASE("a pod spec in a kind that nobody described gets warnings in a file, and nothing in the webhook") {
  const Trial trial("rules: {}");
  const std::string container = "image: a, resources: {requests: {cpu: 2}, limits: {cpu: 1}}";
  const std::string spec = GENERATE_REF(
      "roles: [{replicas: 2, template: {spec: {containers: [{name: a, " + container + "}]}}}]",
      "roles: {Worker: {spec: {containers: [{name: a, " + container + "}]}}}",
      "template: {spec: {timeoutSeconds: 3, containers: [{" + container + "}]}}", "containers: [{" + container + "}]");
  CAPTURE(spec);
  const Json object = named("example.com/v1", "Sweep", spec);
  const Decision decision = trial.check(object);
  CHECK(found(decision) == Ids{"W pod/invalid"});
  CHECK(decision.kind.empty());
  CHECK(trial.decide(Door::kValidate, object).findings.empty());

  const Document document = parse_json(object.dump());
  const Trial described(
      "rules: {}\nkinds:\n" +
      validators::kind_entry("example.com", "Sweep", validators::pod_sets_by_shape(document.root(), true)));
  CHECK(found(described.decide(Door::kValidate, object)) == Ids{"E pod/invalid"});
}

TEST_CASE("a kind's own type of container is not held against Kubernetes' type") {
  const auto of = [](const std::string& spec) { return named("example.com/v1", "Sweep", spec); };
  const Ids unknown{"W structure/unknown-field"};
  check_cases(Trial("rules: {}"),
              {{"a field of its own", of("run: {containers: [{name: a, image: a, environment: {A: b}}]}"), {}},
               {"a pod's field in another shape", of("containers: [{name: a, image: a, volumes: {a: {}}}]"), {}},
               {"no typo, by its shape", of("containers: [{name: a, image: a, commands: {pre: a}}]"), {}},
               {"a command in one string", of("size: 2, containers: [{image: a, command: lmp -v}]"), {}},
               {"its image is still judged", of("containers: [{image: A, environment: {A: b}}]"), {"W pod/image"}},
               {"a typo", of("containers: [{name: a, image: a, comand: [a]}]"), unknown},
               {"a slipped field", of("containers: [{name: a, image: a, limits: {cpu: 1}}]"), unknown}});
}

TEST_CASE("a pattern for containers is no pod spec") {
  const Json policy = named("kyverno.io/v1", "Policy",
                            GENERATE("match: {spec: {containers: [{name: '*', image: '!*:latest'}]}}",
                                     "patchStrategicMerge: {spec: {containers: [{(name): a, name: A, image: a}]}}"));
  CHECK(Trial("rules: {}").check(policy).findings.empty());
}

}  // namespace usher::testing
