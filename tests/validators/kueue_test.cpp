#include <fmt/core.h>

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

Json queued_job(const std::string& queue, const std::string& requests, int pods = 1, const std::string& metadata = "") {
  return job("labels: {kueue.x-k8s.io/queue-name: " + queue + "}, " + metadata, "",
             fmt::format("containers: [{{resources: {{requests: {{{0}}}, limits: {{{0}}}}}}}]", requests),
             "parallelism: " + std::to_string(pods));
}

Json jobset_of(const std::vector<int>& cpus) {
  std::string jobs;
  for (const int cpu : cpus) {
    jobs += "{name: a" + std::to_string(jobs.size()) +
            ", template: {spec: {template: {spec: {containers: [{resources: {requests: {cpu: " + std::to_string(cpu) +
            "}}}]}}}}},";
  }
  return object_of(
      "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nmetadata: {name: a, labels: {kueue.x-k8s.io/queue-name: "
      "q}}\nspec: {replicatedJobs: [" +
      jobs + "]}");
}

// One queue, q, with flavors of ten CPUs each.
std::string flavors_of_ten(int count) {
  const std::string object = "---\napiVersion: kueue.x-k8s.io/v1beta2\n";
  std::string yaml = object + "kind: LocalQueue\nmetadata: {name: q}\nspec: {clusterQueue: c}\n";
  std::string quotas;
  for (int i = 0; i < count; ++i) {
    yaml += object + fmt::format("kind: ResourceFlavor\nmetadata: {{name: f{}}}\n", i);
    quotas += fmt::format("{{name: f{}, resources: [{{name: cpu, nominalQuota: 10}}]}},", i);
  }
  return yaml + object +
         "kind: ClusterQueue\nmetadata: {name: c}\nspec: {namespaceSelector: {}, resourceGroups: [{coveredResources: "
         "[cpu], flavors: [" +
         quotas + "]}]}";
}

}  // namespace

TEST_CASE("a request is held against the most that its queue can get") {
  const Trial trial("", example("cluster.yaml"));
  check_cases(
      trial, {
                 {"all of it", queued_job("training", "nvidia.com/gpu: 8", 4), {}},
                 {"more",
                  queued_job("training", "nvidia.com/gpu: 8", 8),
                  {"E queue/exceeds-quota"},
                  R"(needs 64 nvidia.com/gpu; queue "training" can get at most 32 (24 its own, 8 borrowed))"},
                 {"past 64 bits",
                  queued_job("cpu", "memory: 1816Gi", 2'000'000'000),
                  {"E queue/exceeds-quota"},
                  "1 pod instead of"},
                 {"a Deployment's pods, one by one",
                  with(queued_job("cpu", "cpu: 60"),
                       "{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 9, parallelism: null}}"),
                  {"W node/no-room"}},
                 {"a StatefulSet's, together",
                  with(queued_job("cpu", "cpu: 60"),
                       "{apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 2, parallelism: null}}"),
                  {"E queue/exceeds-quota"}},
                 {"a prebuilt Workload",
                  queued_job("cpu", "cpu: 99", 1, "annotations: {kueue.x-k8s.io/prebuilt-workload-name: w}"),
                  {"W node/no-node"}},
                 {"a namespace that Kueue leaves alone", queued_job("none", "cpu: 1", 1, "namespace: kube-system"), {}},
             });
  CHECK(trial.check(queued_job("training", "cpu: 1")).queue == "root.lab.research.training");
}

TEST_CASE("flavors are assigned by a search, which gives up by admitting") {
  check_cases(
      Trial("", flavors_of_ten(2)),
      {
          {"only the second try fits", jobset_of({3, 4, 6, 7}), {}},
          {"the sum fits, and no choice does", jobset_of({6, 6, 6}), {"E queue/exceeds-quota"}, "no choice"},
          {"the sum does not fit", jobset_of({7, 7, 7}), {"E queue/exceeds-quota"}, "need 21 cpu"},
          {"two that are too large are one fault", jobset_of({11, 12}), {"E queue/exceeds-quota"}, "need 23 cpu"},
      });
  check_cases(Trial("", flavors_of_ten(15)), {{"too many choices to try", jobset_of(std::vector(16, 6)), {}}});
}

TEST_CASE("Kueue's own settings say what needs quota") {
  Trial trial("", example("cluster.yaml"));
  trial.policy.severities.emplace("node", Severity::kOff);  // The example's nodes state no storage.
  const Json storage = queued_job("cpu", "cpu: 1, ephemeral-storage: 1Gi");
  CHECK(found(trial.check(storage)) == Ids{"E queue/resource-not-covered"});
  trial.cluster.live = true;
  CHECK(found(trial.check(storage)) == Ids{"W queue/resource-not-covered"});
  const std::string configuration = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n";
  trial.add(configuration);
  CHECK(found(trial.check(storage)) == Ids{"E queue/resource-not-covered"});
  trial.add(configuration + GENERATE("resources: {excludeResourcePrefixes: [ephemeral-]}",
                                     "resources: {transformations: [{input: ephemeral-storage, strategy: Replace}]}",
                                     "resources: {quotaCheckStrategy: IgnoreUndeclared}"));
  CHECK(found(trial.check(storage)).empty());
}

TEST_CASE("a LimitRange's default request comes before a container's limit") {
  Trial trial("", example("cluster.yaml"));
  const Json limited =
      job("labels: {kueue.x-k8s.io/queue-name: cpu}", "", "containers: [{resources: {limits: {cpu: 90}}}]");
  const Json idle = queued_job("training", "");
  CHECK(found(trial.check(limited)) == Ids{"E queue/exceeds-quota"});
  CHECK(found(trial.check(idle)) == Ids{"E topology/no-topology-flavor"});
  trial.add(
      "{apiVersion: v1, kind: LimitRange, metadata: {name: a}, spec: {limits: [{type: Container, defaultRequest: {cpu: "
      "1}}]}}");
  // The API server sees it the other way round, so the pod gets through the queue and then fits no node.
  CHECK(found(trial.check(limited)) == Ids{"W node/no-node"});
  CHECK(found(trial.check(idle)).empty());
}

TEST_CASE("where LimitRanges cannot be read, only a request is sure") {
  Trial trial("", example("cluster.yaml"));
  trial.cluster.live = true;
  const auto limited = [](const std::string& queue, const std::string& limits) {
    return job("labels: {kueue.x-k8s.io/queue-name: " + queue + "}", "",
               "containers: [{resources: {limits: {" + limits + "}}}]");
  };
  check_cases(
      trial, {
                 {"a limit", limited("cpu", "cpu: 90"), {}},
                 {"nothing", queued_job("training", ""), {}},
                 {"a request", queued_job("cpu", "cpu: 99"), {"E queue/exceeds-quota"}},
                 {"a limit that is the request", limited("training", "nvidia.com/gpu: 999"), {"E queue/exceeds-quota"}},
             });
}

TEST_CASE("each kind's pods are counted as Kueue counts them") {
  const auto queued = [](const std::string& kind, const std::string& spec) {
    return with(object_of(kind),
                "metadata: {name: a, labels: {kueue.x-k8s.io/queue-name: training}}\nspec: {" + spec + "}");
  };
  const auto train_job = [&](const std::string& nodes, const std::string& level) {
    return queued("{apiVersion: trainer.kubeflow.org/v1alpha1, kind: TrainJob}",
                  "trainer: {numNodes: " + nodes +
                      ", resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}, runtimePatches: [{trainingRuntimeSpec: "
                      "{template: {spec: {replicatedJobs: [{name: node, template: {spec: {template: {metadata: "
                      "{annotations: {kueue.x-k8s.io/podset-required-topology: " +
                      level + "}}}}}}]}}}}]");
  };
  const std::string gpus = "spec: {containers: [{image: a, resources: {limits: {nvidia.com/gpu: 8}}}]}";
  const std::string workers =
      "mpiReplicaSpecs: {Launcher: {template: {spec: {containers: [{image: a, resources: {requests: {cpu: 1}}}]}}}, "
      "Worker: {replicas: 5, template: {" +
      gpus + "}}}";
  const std::string member =
      "{metadata: {annotations: {kueue.x-k8s.io/podset-group-name: g, kueue.x-k8s.io/podset-required-topology: "
      "example.com/rack}}, " +
      gpus + "}";
  const auto group_of = [&](const std::string& size) {
    return queued(
        "{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet}",
        "leaderWorkerTemplate: {size: " + size + ", leaderTemplate: " + member + ", workerTemplate: " + member + "}");
  };
  const Json pod = with(queued("{apiVersion: v1, kind: Pod}", ""), gpus);
  check_cases(
      Trial("", example("cluster.yaml")),
      {
          {"a TrainJob's trainer and its patch are one pod set", train_job("4", "example.com/block"), {}},
          {"whose requests and topology go together", train_job("3", "example.com/rack"), {"W topology/does-not-fit"}},
          {"an MPIJob", queued("{apiVersion: kubeflow.org/v2beta1, kind: MPIJob}", workers), {"E queue/exceeds-quota"}},
          {"an older one is not Kueue's",
           queued("{apiVersion: kubeflow.org/v1, kind: MPIJob}", workers),
           {"W node/no-room"}},
          {"a leader and a worker in a rack", group_of("2"), {}},
          {"a leader and two", group_of("3"), {"W topology/does-not-fit"}, "holds 3 of these pods"},
          {"a group of pods",
           with(pod,
                "metadata: {labels: {kueue.x-k8s.io/pod-group-name: g}, annotations: "
                "{kueue.x-k8s.io/pod-group-total-count: '6'}}"),
           {"W queue/exceeds-quota"},
           "needs at least 40"},
          {"a StatefulSet that starts empty",
           queued("{apiVersion: apps/v1, kind: StatefulSet}",
                  "replicas: 0, template: {metadata: {annotations: {kueue.x-k8s.io/podset-slice-required-topology: "
                  "example.com/rack, kueue.x-k8s.io/podset-slice-size: '2'}}}"),
           {}},
      });
}

TEST_CASE("a namespace's name is known even if its labels are not") {
  Trial trial("", flavors_of_ten(1));
  const auto select = [&](const std::string& labels) {
    trial.add(
        "{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: c}, spec: {namespaceSelector: "
        "{matchLabels: {" +
        labels +
        "}}, resourceGroups: [{coveredResources: [cpu], flavors: [{name: f0, resources: [{name: cpu, nominalQuota: "
        "1}]}]}]}}");
  };
  select("team: a");
  CHECK(found(trial.check(queued_job("q", "cpu: 1"))).empty());
  select("kubernetes.io/metadata.name: web");
  CHECK(found(trial.check(queued_job("q", "cpu: 1"))) == Ids{"E queue/forbidden"});
}

TEST_CASE("a hint names the queues that would take the workload") {
  const Json multislice = object_of(example("allowed.yaml"));
  Json unsized = multislice;
  unsized["/spec/replicatedJobs/0/template/spec/template/metadata/annotations"_json_pointer].erase(
      "kueue.x-k8s.io/podset-slice-size");
  Json larger = multislice;
  larger["/spec/replicatedJobs/0/replicas"_json_pointer] = 3;
  check_cases(
      Trial("", example("cluster.yaml")),
      {
          {"another queue",
           queued_job("cpu", "nvidia.com/gpu: 1"),
           {"E queue/resource-not-covered"},
           R"(write kueue.x-k8s.io/queue-name: "training")"},
          {"several, and no broken one",
           queued_job("retired", "cpu: 1"),
           {"E queue/broken-chain"},
           "\"cpu\"\nor write kueue.x-k8s.io/queue-name: \"training\""},
          {"a ClusterQueue's name", queued_job("general", "cpu: 1"), {"E queue/unknown"}, R"(queue-name: "cpu")"},
          {"a slice is one Job", unsized, {"E topology/slice"}, R"(slice-size: "2")"},
          {"fewer replicas", larger, {"E queue/exceeds-quota"}, "replicas: 2"},
      });
}

TEST_CASE("unknown is not missing") {
  Trial trial("", example("cluster.yaml"));
  const Json lost = queued_job("trainig", "cpu: 1");
  const Decision refused = trial.check(lost);
  CHECK(found(refused) == Ids{"E queue/unknown"});
  CHECK(refused.rests_on == std::vector{object_name<LocalQueue>("trainig", "ml")});

  SECTION("the API server did not answer") {
    trial.view_is_fresh = false;
    CHECK(found(trial.check(lost)) == Ids{"W queue/unknown"});
  }
  SECTION("a collection is not known") {
    trial.forget(ResourceFlavor::kCollection);
    CHECK(found(trial.check(queued_job("cpu", "cpu: 90"))).empty());
    trial.forget(ClusterQueue::kCollection);
    CHECK(found(trial.check(queued_job("retired", "cpu: 1"))).empty());
    trial.forget(LocalQueue::kCollection);
    CHECK(found(trial.check(lost)).empty());
  }
  SECTION("Helm may bring the queue after the job, but a command has the release's files at hand") {
    const Json released = with(lost, "metadata: {annotations: {meta.helm.sh/release-name: a}}");
    CHECK(found(trial.decide(validators::Door::kValidate, released)) == Ids{"W queue/unknown"});
    CHECK(found(trial.check(released)) == Ids{"E queue/unknown"});
  }
}

TEST_CASE("the default LocalQueue is inferred for files only") {
  const Trial trial("", flavors_of_ten(1) +
                            "\n---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: default}, "
                            "spec: {clusterQueue: c}}");
  const Json unlabelled = job("", "", "containers: [{resources: {requests: {cpu: 11}}}]");
  CHECK(found(trial.check(unlabelled)) == Ids{"E queue/exceeds-quota"});
  CHECK(found(trial.decide(validators::Door::kValidate, unlabelled)).empty());
}

TEST_CASE("Kueue's settings for a workload have values that it takes") {
  const Ids refused{"E queue/invalid-setting"};
  const Json pod = object_of(
      "{apiVersion: v1, kind: Pod, metadata: {name: a, labels: {kueue.x-k8s.io/queue-name: q, "
      "kueue.x-k8s.io/pod-group-name: g}}}");
  check_cases(
      Trial(),
      {
          {"partial admission", queued_job("q", "", 4, "annotations: {kueue.x-k8s.io/job-min-parallelism: '3'}"), {}},
          {"of no pods", queued_job("q", "", 4, "annotations: {kueue.x-k8s.io/job-min-parallelism: '0'}"), refused},
          {"a time with a unit", job("labels: {kueue.x-k8s.io/max-exec-time-seconds: 1h}"), refused},
          {"completions of a Job without an index",
           job("annotations: {kueue.x-k8s.io/job-completions-equal-parallelism: 'true'}"), refused},
          {"a pod group", with(pod, "metadata: {annotations: {kueue.x-k8s.io/pod-group-total-count: '2'}}"), {}},
          {"without its size", pod, refused},
          {"a name that is no label value has one finding", queued_job("'a b'", ""), {"E queue/malformed"}},
      });
}

}  // namespace usher::testing
