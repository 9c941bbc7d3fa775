// What operators refuse and do to their pods, beyond tests/data/cases/operators.
#include <fmt/core.h>

#include "base/json.h"
#include "tests/validators/rule_table.h"
#include "workload/pod_requests.h"

namespace usher::testing {
namespace {

constexpr std::string_view kMain = "containers: [{name: main, image: app}]";

Json whole_job(std::string_view pod_spec, std::string_view pod_metadata = {}, std::string_view spec = {}) {
  return job("", pod_metadata, fmt::format("restartPolicy: Never, {}, {}", kMain, pod_spec), spec);
}

Json custom_object(std::string_view api_version, std::string_view kind, std::string_view spec) {
  return object_of(
      fmt::format("{{apiVersion: {}, kind: {}, metadata: {{name: a}}, spec: {{{}}}}}", api_version, kind, spec));
}

}  // namespace

TEST_CASE("the API server's own additions to a pod are not contradicted") {
  Trial trial("rules: {}", R"(
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: patient}, value: 5, preemptionPolicy: Never}
---
{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: box}, scheduling: {nodeSelector: {pool: box}}}
)");
  const Ids conflict{"E pod/class-conflict"};
  const Ids invalid{"E pod/invalid"};
  const std::string sysctl = "securityContext: {sysctls: [{name: kernel/shmmax, value: '1'}]}, ";
  check_cases(
      trial,
      {
          {"the class's own values", whole_job("priorityClassName: patient, preemptionPolicy: Never, priority: 5"), {}},
          {"another policy", whole_job("priorityClassName: patient, preemptionPolicy: PreemptLowerPriority"), conflict},
          {"another number", whole_job("priorityClassName: high, priority: 11"), conflict, "has 10"},
          {"no class, and files that may lack the default one", whole_job("preemptionPolicy: Never"), {}},
          {"the class's own selector", whole_job("runtimeClassName: box, nodeSelector: {pool: box}"), {}},
          {"another selector", whole_job("runtimeClassName: box, nodeSelector: {pool: a}"), conflict, "pool"},
          {"the Job's own name",
           whole_job("", "labels: {job-name: train}", "selector: {matchLabels: {job-name: train}}"),
           {}},
          {"another Job's uid", whole_job("", "labels: {controller-uid: a1}"), invalid},
          {"a manual selector",
           whole_job("", "labels: {job-name: b}", "manualSelector: true, selector: {matchLabels: {job-name: b}}"),
           {}},
          {"a sysctl of another namespace", whole_job(sysctl + "hostNetwork: true"), {}},
          {"a sysctl of the host's", whole_job(sysctl + "hostIPC: true"), invalid, "hostIPC"},
          {"a negative value to compare", whole_job("tolerations: [{key: a, operator: Lt, value: '-1'}]"), {}},
          {"a negative value to equal", whole_job("tolerations: [{key: a, value: '-1'}]"), invalid},
      });
  trial.cluster.live = true;
  check_cases(trial, {{"no class, and no default one", whole_job("preemptionPolicy: Never"), conflict,
                       "without a PriorityClass"}});
}

TEST_CASE("a scheduler may have any name but a typo") {
  for (const auto& [name, meant] : std::vector<std::pair<std::string, std::string>>{{"Volcano", "volcano"},
                                                                                    {"yunicorn", "yunikorn"},
                                                                                    {"default", "default-scheduler"},
                                                                                    {"volcano", ""},
                                                                                    {"volcano2", ""},
                                                                                    {"k8s-scheduler", ""},
                                                                                    {"ai-scheduler", ""},
                                                                                    {"default-scheduler-2", ""}}) {
    check_cases(Trial("rules: {}"), {{name, whole_job("schedulerName: " + name),
                                      meant.empty() ? Ids{} : Ids{"W pod/unknown-scheduler"}, meant}});
  }
  const Trial bare(
      "rules: {}",
      "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.com}}");
  check_cases(bare,
              {{"no Volcano", whole_job("schedulerName: volcano"), {"W pod/unknown-scheduler"}, "install Volcano"}});
}

TEST_CASE("a claim without a class needs a default class, or a volume without one") {
  const Json object = whole_job(
      "volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], "
      "resources: {requests: {storage: 1Gi}}}}}}]");
  const std::string plain =
      "{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: p, metadata: {name: fast}}\n---\n";
  CHECK(found(Trial("rules: {}", plain).check(object)) == Ids{"W pod/missing-object"});
  for (const char* more :
       {"{apiVersion: v1, kind: PersistentVolume, metadata: {name: v}}",
        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: from-an-older-snapshot}}",
        "{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: p, metadata: {name: usual, "
        "annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}"}) {
    CAPTURE(more);
    CHECK(found(Trial("rules: {}", plain + more).check(object)).empty());
  }
}

TEST_CASE("an operator's demands hold for the versions that make them") {
  const auto mpi = [](std::string_view version, std::string_view worker) {
    return custom_object(fmt::format("kubeflow.org/{}", version), "MPIJob",
                         fmt::format("mpiReplicaSpecs: {{Launcher: {{template: {{spec: {{{0}}}}}}}, Worker: "
                                     "{{template: {{spec: {{{0}}}}}, {1}}}}}",
                                     kMain, worker));
  };
  const auto spark = [](std::string_view executor, std::string_view settings) {
    return custom_object(
        "sparkoperator.k8s.io/v1beta2", "SparkApplication",
        fmt::format("type: Scala, driver: {{}}, executor: {{{}}}, sparkConf: {{{}}}", executor, settings));
  };
  const Ids refused{"E pod/operator"};
  check_cases(Trial("rules: {}"),
              {
                  {"workers", mpi("v2beta1", "replicas: 1, restartPolicy: OnFailure"), {}},
                  {"none", mpi("v2beta1", "replicas: 0"), refused, "replicas"},
                  {"an exit code", mpi("v2beta1", "replicas: 1, restartPolicy: ExitCode"), refused, "ExitCode"},
                  {"under the other operator", mpi("v1", "restartPolicy: ExitCode"), {}},
                  {"a version that usher does not know", mpi("v3", "replicas: 0"), {}},
                  {"cores at the limit", spark("cores: 2, coreLimit: 2000m", ""), {}},
                  {"both in the settings",
                   spark("", "spark.executor.cores: '2', spark.kubernetes.executor.limit.cores: '1'"), refused},
                  {"the field before the setting",
                   spark("coreRequest: '2', coreLimit: '1'", "spark.kubernetes.executor.request.cores: '1'"), refused},
                  {"a part of a template",
                   spark("template: {spec: {volumes: [], hostNetwork: 'yes'}}", ""),
                   {"E structure/wrong-type"}},
              });
}

TEST_CASE("what every release of an operator refuses is an error, and the rest a warning") {
  const std::string pods = fmt::format("{{spec: {{{}}}}}", kMain);
  const auto ray = [&](std::string_view group, std::string_view cluster = {}) {
    return custom_object(
        "ray.io/v1", "RayCluster",
        fmt::format("headGroupSpec: {{template: {0}}}, workerGroupSpecs: [{{template: {0}, {1}}}], {2}", pods, group,
                    cluster));
  };
  const auto ray_job = [](std::string_view spec) { return custom_object("ray.io/v1", "RayJob", spec); };
  const auto group = [&](std::string_view inner, std::string_view spec = {}) {
    return custom_object("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet",
                         fmt::format("leaderWorkerTemplate: {{workerTemplate: {}, {}}}, {}", pods, inner, spec));
  };
  const auto job_set = [&](std::string_view first, std::string_view spec = {}) {
    return custom_object(
        "jobset.x-k8s.io/v1alpha2", "JobSet",
        fmt::format("replicatedJobs: [{{name: a, template: {0}, {1}}}, {{name: b, template: {0}}}], {2}",
                    "{spec: {completions: 1, template: " + pods + "}}", first, spec));
  };
  const std::string rollout = "replicas: 3, rolloutStrategy: {type: RollingUpdate, rollingUpdateConfiguration: ";
  const Ids refused{"E pod/operator"};
  check_cases(
      Trial("rules: {}"),
      {
          {"capitals in a group's name", ray("groupName: GPU"), {}},
          {"an underscore", ray("groupName: large_gpu_group, replicas: 1"), refused, "large-gpu-group"},
          {"in a group that stays empty", ray("groupName: a_b, replicas: 0"), {"W pod/operator"}},
          {"in one that may grow", ray("groupName: a_b, replicas: 0", "enableInTreeAutoscaling: true"), refused},
          {"bounds that cross", ray("groupName: w, minReplicas: 2, maxReplicas: 1"), {"W pod/operator"}},
          {"resources said twice", ray("groupName: w, resources: {CPU: '1'}, rayStartParams: {num-cpus: '1'}"),
           refused},
          {"a token for an old Ray", ray("groupName: w", "rayVersion: 2.9.0, authOptions: {mode: token}"), refused},
          {"a token for a new one", ray("groupName: w", "rayVersion: 2.52.1, authOptions: {mode: token}"), {}},
          {"no cluster", ray_job("entrypoint: a"), refused},
          {"a cluster by another label", ray_job("clusterSelector: {team: ml}"), refused, "ray.io/cluster"},
          {"subgroups of the workers", group("size: 5, subGroupPolicy: {subGroupSize: 2}"), {}},
          {"subgroups with a remainder", group("size: 5, subGroupPolicy: {subGroupSize: 3}"), refused},
          {"a share that comes to no group", group("size: 2", rollout + "{maxUnavailable: 30%}}"), refused},
          {"with a surge", group("size: 2", rollout + "{maxUnavailable: 30%, maxSurge: 1%}}"), {}},
          {"a dependency on a later job", job_set("dependsOn: [{name: b, status: Ready}]"), refused},
          {"a coordinator", job_set("replicas: 2", "coordinator: {replicatedJob: a, jobIndex: 1}"), {}},
          {"one past the last", job_set("replicas: 2", "coordinator: {replicatedJob: a, jobIndex: 2}"), refused},
          {"a rule's name", job_set("", "failurePolicy: {rules: [{name: on-oom, action: FailJobSet}]}"), refused},
      });
}

TEST_CASE("a TrainJob of any release is laid over its runtime") {
  Trial trial("rules: {}", R"(
{apiVersion: trainer.kubeflow.org/v1alpha1, kind: ClusterTrainingRuntime, metadata: {name: r}, spec: {template: {spec: {
  replicatedJobs: [{name: node, template: {spec: {template: {spec: {nodeSelector: {pool: gone},
    containers: [{name: node, resources: {requests: {cpu: 64}}}]}}}}}]}}}}
---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {pool: small}}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}}}
)");
  const auto train = [](std::string_view more) {
    return custom_object(
        "trainer.kubeflow.org/v1alpha1", "TrainJob",
        fmt::format("runtimeRef: {{name: r}}, trainer: {{resourcesPerNode: {{requests: {{memory: 1Gi}}}}}}, {}", more));
  };
  const std::string small = "nodeSelector: {pool: small}";
  check_cases(trial,
              {
                  {"the runtime's selector", train(""), {"W label/no-such-node"}, "gone"},
                  {"2.0", train("podSpecOverrides: [{targetJobs: [{name: node}], " + small + "}]"), {}},
                  {"2.1", train("podTemplateOverrides: [{targetJobs: [{name: node}], spec: {" + small + "}}]"), {}},
                  {"2.3 keeps the runtime's request",
                   train("runtimePatches: [{manager: a.b/c, trainingRuntimeSpec: {template: {spec: {replicatedJobs: "
                         "[{name: node, template: {spec: {template: {spec: {" +
                         small + "}}}}}]}}}}]"),
                   {"W node/no-node"},
                   "64"},
              });
  const Json unpatched = train("");
  const auto requests_of_node = [&] {
    const Document document = parse_json(unpatched.dump());
    const Kind& kind = *find_kind("trainer.kubeflow.org/v1alpha1", "TrainJob");
    return pod_requests(decode(document.root(), kind, "ml", trial.cluster).pod_sets.at(0)).size();
  };
  CHECK(requests_of_node() == 2);
  // A CRD without runtimePatches is of a release that replaces the runtime's resources.
  trial.add(R"(
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: trainjobs.trainer.kubeflow.org},
 spec: {group: trainer.kubeflow.org, names: {kind: TrainJob}, versions: [{name: v1alpha1, served: true,
   schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {suspend: {type: boolean}}}}}}}]}}
)");
  CHECK(requests_of_node() == 1);
}

}  // namespace usher::testing
