#include "base/json.h"
#include "tests/cluster/views.h"
#include "tests/support/catch.h"
#include "view/pod_references.h"
#include "view/queue_tree.h"

namespace usher::tests {
namespace {

std::string config_map(std::string_view name, std::string_view rest) {
  return fmt::format("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {}}}\n{}", name, rest);
}

std::string queues_yaml(std::string_view leaf) {
  return fmt::format("partitions: [{{name: default, queues: [{{name: root, queues: [{{name: {}}}]}}]}}]", leaf);
}

// queues_yaml("zipped"), through gzip and base64.
constexpr std::string_view kZippedQueues =
    "H4sIAAAAAAAAAytILCrJLMnMzyu2UoiuzkvMTbVSSElNSyzNKdFRKCxNLU1FkijKz8ciWpVZUJCaUhsLglwAhg6L71AAAAA=";
constexpr const char* kVolcanoQueue = "apiVersion: scheduling.volcano.sh/v1beta1\nkind: Queue\nmetadata: {name: v}";

TEST_CASE("files say all there is of Kueue, and nothing of what they do not mention", "[files]") {
  const auto view = view_of({kueue_object("LocalQueue", "a", "clusterQueue: c, stopPolicy: HoldAndDrain")});
  CHECK(view->get<LocalQueue>("ml").find("a")->cluster_queue == "c");
  CHECK(view->get<LocalQueue>("ml").find("a")->on_hold);
  CHECK(view->get<ClusterQueue>().lacks("any"));
  CHECK(view->get<ResourceFlavor>().lacks("any"));
  CHECK(view->get<Topology>().lacks("any"));
  CHECK_FALSE((view->nodes || view->volcano || view->yunikorn || view->kueue_settings() || view->live));
}

TEST_CASE("another scheduler's files leave Kueue unknown", "[files]") {
  const std::string document = GENERATE(as<std::string>(), kVolcanoQueue, config_map("yunikorn-configs", ""));
  CHECK_FALSE(view_of({document})->get<LocalQueue>("ml"));
  CHECK(view_of({document, kueue_object("Topology", "t")})->get<LocalQueue>("ml"));
}

TEST_CASE("what a snapshot could not read stays unknown", "[files]") {
  const auto view =
      view_of({"apiVersion: usher.internal/v1alpha1\nkind: Snapshot\nunknown: [topologies]", kVolcanoQueue});
  CHECK_FALSE(view->get<Topology>());
  CHECK(view->get<ResourceFlavor>());
  CHECK(view->live);
}

TEST_CASE("no namespace selector differs from an empty one", "[files]") {
  const auto view =
      view_of({kueue_object("ClusterQueue", "none"), kueue_object("ClusterQueue", "all", "namespaceSelector: {}")});
  CHECK_FALSE(view->get<ClusterQueue>().find("none")->namespace_selector);
  CHECK(view->get<ClusterQueue>().find("all")->namespace_selector.value().empty());
}

TEST_CASE("an admission check is known by its controller", "[files]") {
  const auto [spec, later, elsewhere] = GENERATE(table<std::string, bool, bool>({
      {"", false, false},
      {"admissionChecks: [grow]", true, false},
      {"admissionChecksStrategy: {admissionChecks: [{name: away}]}", false, true},
      {"admissionChecks: [custom]", true, false},
      {"admissionChecks: [absent]", true, true},
  }));
  const auto view =
      view_of({kueue_object("ClusterQueue", "q", spec),
               kueue_object("AdmissionCheck", "grow", "controllerName: kueue.x-k8s.io/provisioning-request"),
               kueue_object("AdmissionCheck", "away", "controllerName: kueue.x-k8s.io/multikueue"),
               kueue_object("AdmissionCheck", "custom", "controllerName: example.com/budget")});
  CHECK(view->get<ClusterQueue>().find("q")->nodes_come_later == later);
  CHECK(view->get<ClusterQueue>().find("q")->runs_elsewhere == elsewhere);
}

TEST_CASE("a missing or inactive check, or a cycle of cohorts, stops a queue", "[files]") {
  const std::string check = kueue_object("AdmissionCheck", "c");
  const auto [other, cause] = GENERATE_COPY(table<std::string, std::string>({
      {"", ""},
      {check, ""},
      {check + "\nstatus: {conditions: [{type: Active, status: 'True'}, {type: Other, status: 'False'}]}", ""},
      {check + "\nstatus: {conditions: [{type: Active, status: 'False'}]}", "its AdmissionCheck \"c\" is not active"},
      {kueue_object("AdmissionCheck", "d"), "its AdmissionCheck \"c\" does not exist"},
      {"apiVersion: usher.internal/v1alpha1\nkind: Snapshot", "its AdmissionCheck \"c\" does not exist"},
      {"apiVersion: usher.internal/v1alpha1\nkind: Snapshot\nunknown: [admissionchecks, cohorts]", ""},
      {kueue_object("Cohort", "a", "parentName: a"), "the parents of its cohort \"a\" form a cycle"},
  }));
  const auto view = view_of({kueue_object("ClusterQueue", "q", "cohortName: a, admissionChecks: [c]"), other});
  CHECK(view->get<ClusterQueue>().find("q")->inactive_because == cause);
}

TEST_CASE("Kueue's ConfigMap is known by its content", "[files]") {
  const auto view = view_of({config_map("release-manager-config", R"(data:
  controller_manager_config.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    namespace: batch
    integrations: {frameworks: [batch/job]}
    resources:
      quotaCheckStrategy: IgnoreUndeclared
      excludeResourcePrefixes: [example.com]
      transformations: [{input: mig, strategy: Replace}, {input: kept}]
      deviceClassMappings: [{name: dra, deviceClassNames: [gpu]}])"),
                             config_map("jobset-manager-config", "data: {controller_manager_config.yaml: 'a: b'}")});
  const KueueSettings& settings = *view->kueue_settings();
  CHECK(settings.ignores_undeclared);
  CHECK(settings.excluded_prefixes == std::vector<std::string>{"example.com"});
  CHECK(settings.replaced_resources == std::vector<std::string>{"mig"});
  CHECK(settings.device_class_mappings.contains("gpu"));
  CHECK(settings.frameworks == std::vector<std::string>{"batch/job"});
  CHECK(settings.managed_namespaces.value().at(0).values == std::vector<std::string>{"kube-system", "batch"});
}

TEST_CASE("a collection that came after the first release is known only where the files hold one", "[files]") {
  const auto view = view_of({"apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a, namespace: web}"});
  CHECK(view->get<ServiceAccount>("web").lacks("b"));
  CHECK_FALSE(view->get<ServiceAccount>("ml"));
  CHECK_FALSE(view->get<PriorityClass>());
}

TEST_CASE("a snapshot says what was read, and in which namespaces", "[files]") {
  const auto view =
      view_of({"apiVersion: usher.internal/v1alpha1\nkind: Snapshot\nunknown: [localqueues]\n"
               "read: [priorityclasses]\nreadIn: {localqueues: [ml]}"});
  CHECK(view->get<PriorityClass>().lacks("a"));
  CHECK_FALSE(view->get<RuntimeClass>());
  CHECK(view->get<LocalQueue>("ml").lacks("a"));
  CHECK_FALSE(view->get<LocalQueue>("web"));
}

TEST_CASE("YuniKorn's queues are found as YuniKorn finds them", "[files]") {
  const std::string defaults =
      config_map("yunikorn-defaults",
                 fmt::format("data: {{queues.yaml: '{}', other.yaml: '{}'}}", queues_yaml("a"), queues_yaml("b")));
  const auto [configs, leaf] = GENERATE(table<std::string, std::string>({
      {"data: {log.level: INFO}", "a"},
      {fmt::format("data: {{queues.yaml: '{}'}}", queues_yaml("c")), "c"},
      {"data: {service.policyGroup: other}", "b"},
      {fmt::format("binaryData: {{queues.yaml.gz: {}}}", kZippedQueues), "zipped"},
  }));
  CHECK(view_of({config_map("yunikorn-configs", configs), defaults})->yunikorn->named(leaf).size() == 1);
}

TEST_CASE("a bare queues.yaml is YuniKorn's", "[files]") {
  const Scratch scratch;
  const auto view = cluster::read_files(std::vector{scratch.write("queues.yaml", queues_yaml("a"))}, "ml").view();
  CHECK(view->yunikorn->named("a").size() == 1);
  CHECK_FALSE(view->get<ClusterQueue>());
}

TEST_CASE("a file that cannot be used names the cause", "[files]") {
  const auto [document, cause] = GENERATE(table<std::string, std::string>({
      {"a: b: c", "cluster.yaml:1:"},
      {"apiVersion: v1\nkind: Node", "cluster.yaml: a Node has no metadata.name"},
      {config_map("kueue-manager-config", ""), "is absent or empty"},
      {config_map("yunikorn-configs", "data: {queues.yaml: '['}"), "YuniKorn's queues.yaml:"},
      {config_map("yunikorn-configs", "binaryData: {queues.yaml.gz: YWJj}"), "is not gzip"},
      {config_map("yunikorn-configs", fmt::format("binaryData: {{queues.yaml.gz: {}}}", kZippedQueues.substr(0, 40))),
       "is not gzip"},
  }));
  const std::vector documents{document};
  const std::string failure = failure_of([&] { view_of(documents); });
  CAPTURE(failure);
  CHECK(mentions(failure, cause));
}

TEST_CASE("a Namespace that is applied keeps the labels that it does not mention", "[files]") {
  cluster::Store store;
  store.set_known(Namespace::kCollection, true);
  for (const char* labels : {R"({"team":"a","tier":"low"})", R"({"tier":"high"})"}) {
    const auto object = parse_json(fmt::format(R"({{"metadata":{{"name":"ml","labels":{}}}}})", labels));
    store.apply(Namespace::kCollection, object.root(), "");
  }
  CHECK(store.view()->get<Namespace>().find("ml")->labels ==
        Labels{{"tier", "high"}, {"kubernetes.io/metadata.name", "ml"}, {"team", "a"}});
}

}  // namespace
}  // namespace usher::tests
