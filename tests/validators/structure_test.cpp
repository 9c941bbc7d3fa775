#include "tests/validators/rule_table.h"

namespace usher::testing {

TEST_CASE("labels, annotations and selectors are maps of valid strings") {
  check_cases(
      Trial(),
      {
          {"null values and empty maps", job("labels: {}, annotations: {a: ''}", "annotations: {a: null}"), {}},
          {"a string", job("", "", "nodeSelector: disk=ssd"), {"E structure/not-a-map"}, R"(disk: "ssd")"},
          {"a list", job("labels: [{a: b}]"), {"E structure/not-a-map"}, R"(a: "b")"},
          {"each wrong value", job("labels: {a: 1}", "annotations: {b: yes}"), Ids(2, "E structure/not-a-string"),
           R"(a: "1")"},
          {"unquoted JSON", job("annotations: {a: [{b: c}]}"), {"E structure/not-a-string"}, R"('[{"b":"c"}]')"},
          {"capitals in an annotation's prefix", job("annotations: {Example.com/a: b}"), {}},
          {"capitals in a label's prefix",
           job("labels: {Example.com/a: b}"),
           {"E structure/invalid-key"},
           "example.com/a"},
          {"a selector's value", job("", "", "nodeSelector: {a: b c}"), {"E structure/invalid-value"}, R"("b-c")"},
          {"256 KiB", job("", "annotations: {a: " + std::string(262143, 'x') + "}"), {}},
          {"one byte more", job("", "annotations: {a: " + std::string(262144, 'x') + "}"), {"E structure/too-large"}},
      });
}

TEST_CASE("a queue on the pods of an object that Kueue cannot take whole may be meant") {
  const bool autoscales = GENERATE(true, false);
  Json cluster = object_of(
      "apiVersion: ray.io/v1\nkind: RayCluster\nmetadata: {name: a}\nspec: {headGroupSpec: {template: {spec: {}}}, "
      "workerGroupSpecs: [{groupName: a, template: {metadata: {labels: {kueue.x-k8s.io/queue-name: q}}, spec: {}}}]}");
  cluster["spec"]["enableInTreeAutoscaling"] = autoscales;
  const Decision decision = Trial().check(cluster);
  REQUIRE(found(decision) == Ids{autoscales ? "W structure/misplaced" : "E structure/misplaced"});
  CHECK((sure_remedy(decision.findings[0]) == nullptr) == autoscales);
}

TEST_CASE("a known key stands where it is read") {
  const std::string queue = "labels: {kueue.x-k8s.io/queue-name: q}";
  const Json deployment = with(job("", queue), "{apiVersion: apps/v1, kind: Deployment}");
  check_cases(
      Trial(),
      {
          {"the queue on a Job's template",
           job("labels: {a: b}", queue),
           {"E structure/misplaced"},
           "to metadata.labels"},
          {"which a Job without labels inherits", job("", queue), {}},
          {"and on the Job too", job(queue, queue), {}},
          {"on a Deployment's template", deployment, {}},
          {"on a DaemonSet itself",
           with(job(queue), "{apiVersion: apps/v1, kind: DaemonSet}"),
           {"E structure/misplaced"},
           "spec.template.metadata.labels"},
          {"on a StatefulSet's template", with(deployment, "kind: StatefulSet"), {"W structure/misplaced"}},
          {"on a CronJob itself",
           with(job(queue), "{kind: CronJob, spec: {template: null, jobTemplate: {spec: {template: {spec: {}}}}}}"),
           {"E structure/misplaced"},
           "spec.jobTemplate.metadata.labels"},
          {"usher's queue on the template",
           job("labels: {a: b}", "labels: {usher.internal/queue: q}"),
           {"E structure/misplaced"}},
          {"another vendor's key", job("annotations: {prometheus.io/scrape: 'true'}"), {"W structure/misplaced"}},
          {"an entry beside its map",
           job("", "annotations: {}, example.com/owner: me"),
           {"E structure/misplaced"},
           "annotations:"},
          {"a selector entry beside its map",
           job("", "", "kubernetes.io/os: linux"),
           {"E structure/misplaced"},
           "nodeSelector:"},
          {"a selector in the Job's spec",
           job("", "", "", "nodeSelector: {a: b}"),
           {"E structure/misplaced"},
           "spec.template.spec"},
          {"a field that usher does not know", job("", "", "futureField: x"), {"W structure/unknown-field"}},
      });
}

TEST_CASE("a map's line that slid into the map before it is pointed out") {
  Json object = job("", "labels: {app: a, example.com/owner: me}");
  object["spec"]["template"]["metadata"]["labels"]["annotations"] = nullptr;
  check_cases(Trial(),
              {{"annotations among the labels", object, {"W structure/misplaced"}, R"(level with "labels:")"}});
}

TEST_CASE("a key on a Job's template must reach that Job's pods") {
  const std::string key = "annotations: {usher.internal/node-label-expression: gpu}";
  const auto jobset = [&](const std::string& outer, const std::string& own_pods, const std::string& other_pods) {
    return object_of("{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {" + outer +
                     "}, spec: {replicatedJobs: ["
                     "{template: {metadata: {" +
                     key + "}, spec: {template: {metadata: {" + own_pods +
                     "}}}}}, "
                     "{template: {spec: {template: {metadata: {" +
                     other_pods + "}}}}}]}}");
  };
  check_cases(Trial(), {
                           {"nowhere else", jobset("", "", ""), {"E structure/misplaced"}},
                           {"on its own pods too", jobset("", key, ""), {}},
                           {"on the JobSet too", jobset(key, "", ""), {}},
                           {"only on another Job's pods",
                            jobset("", "", key),
                            {"W structure/misplaced"},
                            "replicatedJobs[0].template.spec.template.metadata"},
                       });
}

TEST_CASE("a move is offered only where there is one place to go") {
  const std::string request = "metadata: {name: a, annotations: {kueue.x-k8s.io/podset-required-topology: rack}}";
  const std::string role = "{name: a, template: {spec: {template: {spec: {}}}}}";
  const auto repair_with = [&](const std::string& roles) {
    const Json jobset = object_of("apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\n" + request +
                                  "\nspec: {replicatedJobs: [" + roles + "]}");
    const Decision decision = Trial().check(jobset);
    const Remedy* remedy = sure_remedy(decision.findings.at(0));
    return remedy == nullptr ? std::string() : remedy->edits.at(0).destination.text();
  };
  CHECK(repair_with(role) == "spec.replicatedJobs[0].template.spec.template.metadata.annotations");
  CHECK(repair_with(role + ", " + role).empty());
}

TEST_CASE("a near miss of a known key is pointed out") {
  check_cases(
      Trial(),
      {
          {"in the name",
           job("labels: {kueue.x-k8s.io/queue_name: q}"),
           {"W structure/misspelt"},
           "kueue.x-k8s.io/queue-name"},
          {"in the prefix",
           job("labels: {kueue.sigs.k8s.io/queue-name: q}"),
           {"W structure/misspelt"},
           "kueue.x-k8s.io/queue-name"},
          {"an invented topology key",
           job("", "annotations: {kueue.x-k8s.io/podset-slice-topology: a}"),
           {"W structure/misspelt"},
           "podset-slice-required-topology"},
          {"in a node label", job("", "", "nodeSelector: {kubernetes.io/hostnme: a}"), {"W structure/misspelt"}},
          {"in a field", job("", "", "nodeselector: {a: b}"), {"E structure/unknown-field"}, "nodeSelector"},
          {"beside the real key", job("", "annotations: {prometheus.io/port: '1', prometheus.io/port2: '2'}"), {}},
          {"another vendor's", job("labels: {example.com/queue-name: q}"), {}},
      });
}

TEST_CASE("a field whose home has one of that name is to be merged with it") {
  check_cases(Trial(), {{"two selectors",
                         job("", "", "nodeSelector: {a: b}", "nodeSelector: {c: d}"),
                         {"E structure/misplaced"},
                         "merge it with spec.template.spec.nodeSelector"},
                        {"two images",
                         job("", "", "image: a, containers: [{name: a, image: b}]"),
                         {"E structure/unknown-field"},
                         "merge it with spec.template.spec.containers[0].image"}});
}

TEST_CASE("a file's mode in quotes stays octal") {
  const Decision decision =
      Trial().check(job("", "", "volumes: [{name: a, secret: {secretName: a, defaultMode: '0400'}}]"));
  REQUIRE(found(decision) == Ids{"E structure/wrong-type"});
  CHECK_THAT(said(decision), says("write defaultMode: 0400"));
  CHECK(decision.findings[0].remedies.at(0).edits.at(0).json == "256");
}

TEST_CASE("annotations that hold JSON are read") {
  const auto pods = [](const std::string& entry) { return job("", "annotations: {" + entry + "}"); };
  check_cases(
      Trial(),
      {
          {"a comma list for Multus", pods("k8s.v1.cni.cncf.io/networks: 'a, ns/b@net1'"), {}},
          {"a network without a name",
           pods("k8s.v1.cni.cncf.io/networks: '[{}]'"),
           {"E structure/embedded-json"},
           "shape"},
          {"a map of interfaces", pods("networking.gke.io/interfaces: '{}'"), {"E structure/embedded-json"}},
          {"a trailing comma for an agent", pods("ad.datadoghq.com/a.logs: '[{},]'"), {"W structure/embedded-json"}},
          {"a key that holds no JSON", pods("ad.datadoghq.com/a.exclude: '['"), {}},
          {"field names in any case",
           pods(
               R"(yunikorn.apache.org/task-groups: '[{"Name":"a","minmember":1,"MinResource":{}}]', yunikorn.apache.org/task-group-name: a)"),
           {}},
      });
}

TEST_CASE("a name leaves room for what controllers append") {
  const auto [kind, longest, finding] = GENERATE(table<std::string, std::size_t, std::string>({
      {"{kind: Job}", 63, "E"},
      {"{spec: {completionMode: Indexed, completions: 11}}", 60, "E"},
      {"{kind: CronJob}", 52, "E"},
      {"{apiVersion: apps/v1, kind: StatefulSet}", 52, "W"},
      {"{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet}", 50, "W"},
      {"{apiVersion: ray.io/v1, kind: RayCluster, spec: {}}", 53, "E"},
      {"{apiVersion: ray.io/v1, kind: RayJob}", 47, "E"},
      {"{apiVersion: kubeflow.org/v2beta1, kind: MPIJob}", 54, "E"},
      {"{apiVersion: kubeflow.org/v1, kind: TFJob}", 63, "E"},
      {"{apiVersion: batch.volcano.sh/v1alpha1, spec: {tasks: [{name: abc, replicas: 11}]}}", 56, "E"},
      {"{apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, spec: {replicatedJobs: [{name: abc}]}}", 57, "E"},
  }));
  CAPTURE(kind);
  const auto findings = [](const std::string& of, const std::string& metadata) {
    return found(Trial().check(with(with(object_of("apiVersion: batch/v1\nkind: Job"), of), metadata)));
  };
  const Ids too_long{finding + " structure/name-too-long"};
  CHECK(findings(kind, "metadata: {name: " + std::string(longest, 'a') + "}").empty());
  CHECK(findings(kind, "metadata: {name: " + std::string(longest + 1, 'a') + "}") == too_long);
  CHECK(findings(kind, "metadata: {name: null, generateName: " + std::string(longest - 5, 'a') + "}").empty());
  // The API server cuts a longer prefix to 58 characters.
  CHECK(findings(kind, "metadata: {name: null, generateName: " + std::string(longest - 4, 'a') + "}") ==
        (longest == 63 ? Ids() : too_long));
}

}  // namespace usher::testing
