#include <fmt/core.h>

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

std::string kueue_yaml(std::string_view kind, std::string_view name, std::string_view spec) {
  return fmt::format("---\n{{apiVersion: kueue.x-k8s.io/v1beta2, kind: {}, metadata: {{name: {}}}, spec: {{{}}}}}\n",
                     kind, name, spec);
}

Json config_object(std::string_view kind, std::string_view spec, std::string_view name = "new") {
  return object_of(kueue_yaml(kind, name, spec));
}

std::string cpu_quota(std::string_view flavor, int cpus, std::string_view more = {}) {
  return fmt::format(
      "namespaceSelector: {{}}, resourceGroups: [{{coveredResources: [cpu], flavors: [{{name: {}, resources: "
      "[{{name: cpu, nominalQuota: {}}}]}}]}}], {}",
      flavor, cpus, more);
}

Trial administered(std::string_view policy = "rules: {}") {
  return Trial(policy, kueue_yaml("ClusterQueue", "shared", "namespaceSelector: {}") +
                           kueue_yaml("ClusterQueue", "closed", "") +
                           kueue_yaml("ResourceFlavor", "large", "nodeLabels: {pool: large}") +
                           kueue_yaml("Topology", "racks", "levels: [{nodeLabel: rack}]") +
                           kueue_yaml("Cohort", "child", "parentName: new") + R"(---
{apiVersion: v1, kind: Node, metadata: {name: a, labels: {pool: large, rack: r1}}, status: {allocatable: {cpu: 64}}}
---
{apiVersion: v1, kind: Node, metadata: {name: b, labels: {pool: spot}}, spec: {taints: [{key: spot, effect: NoSchedule}]}}
)");
}

}  // namespace

TEST_CASE("a Kueue object names only what exists, and fits the nodes") {
  const auto flavor = [](std::string_view spec) { return config_object("ResourceFlavor", spec); };
  check_cases(
      administered(),
      {
          {"a queue", config_object("ClusterQueue", cpu_quota("large", 128)), {}},
          {"an unknown flavor",
           config_object("ClusterQueue", cpu_quota("larg", 1)),
           {"E config/missing-object"},
           "write large"},
          {"over twice the nodes",
           config_object("ClusterQueue", cpu_quota("large", 129)),
           {"W config/quota-above-nodes"},
           "64"},
          {"no selector", config_object("ClusterQueue", ""), {"W config/no-namespace"}},
          {"a LocalQueue", config_object("LocalQueue", "clusterQueue: shared"), {}},
          {"to an unknown queue",
           config_object("LocalQueue", "clusterQueue: shard"),
           {"E config/missing-object"},
           "shared"},
          {"to a closed queue",
           config_object("LocalQueue", "clusterQueue: closed"),
           {"E config/no-namespace"},
           "\"ml\""},
          {"a cohort", config_object("Cohort", "parentName: company"), {}},
          {"a cycle", config_object("Cohort", "parentName: child"), {"E config/cohort-cycle"}, "new, child, new"},
          {"a flavor", flavor("nodeLabels: {pool: large}, topologyName: racks"), {}},
          {"an unknown Topology", flavor("nodeLabels: {pool: large}, topologyName: rack"), {"E config/missing-object"}},
          {"labels of no node", flavor("nodeLabels: {pool: larg}"), {"W config/no-node"}, "large, spot"},
          {"a taint", flavor("nodeLabels: {pool: spot}"), {"W config/untolerated-taint"}, "spot"},
          {"tolerated", flavor("nodeLabels: {pool: spot}, tolerations: [{key: spot, operator: Exists}]"), {}},
          {"a level", config_object("Topology", "levels: [{nodeLabel: rack}]"), {}},
          {"a level of no node", config_object("Topology", "levels: [{nodeLabel: block}]"), {"W config/no-node"}},
      });
  check_cases(administered("rules: {}\nnodes: {onDemand: true}"),
              {{"nodes to come", flavor("nodeLabels: {pool: x}"), {}}});
}

TEST_CASE("a Kueue object is held against its schema") {
  const auto queue = [](std::string_view more) {
    return config_object("ClusterQueue", fmt::format("namespaceSelector: {{}}, {}", more));
  };
  check_cases(administered(),
              {
                  {"a near miss", queue("resourceGroup: []"), {"E structure/unknown-field"}, "resourceGroups"},
                  {"perhaps newer", queue("someday: 1"), {"W structure/unknown-field"}},
                  {"a wrong type", queue("cohortName: [a]"), {"E structure/wrong-type"}},
                  {"a choice", queue("queueingStrategy: StrictFifo"), {"E structure/wrong-type"}, "StrictFIFO"},
                  {"a label", with(queue(""), "metadata: {labels: {a: 1}}"), {"E structure/not-a-string"}},
              });
}

TEST_CASE("under MultiKueue, a Topology describes other clusters' nodes") {
  Trial trial = administered();
  const Json topology = config_object("Topology", "levels: [{nodeLabel: block}]", "far");
  trial.add(kueue_yaml("AdmissionCheck", "multi", "controllerName: kueue.x-k8s.io/multikueue") +
            kueue_yaml("ResourceFlavor", "remote", "topologyName: far") +
            kueue_yaml("ClusterQueue", "manager", cpu_quota("remote", 1, "admissionChecks: [multi]")));
  CHECK(found(trial.check(topology)).empty());
  trial.add(kueue_yaml("ClusterQueue", "local", cpu_quota("remote", 1)));
  CHECK(found(trial.check(topology)) == Ids{"W config/no-node"});
}

TEST_CASE("a Kueue object is graded like any other, and the webhook only warns of it") {
  using validators::Door;
  const Json broken = config_object("LocalQueue", "clusterQueue: shard");
  Trial trial = administered("rules: {config: error}");
  const Decision decision = trial.decide(Door::kValidate, broken);
  CHECK(found(decision) == Ids{"W config/missing-object"});
  CHECK(decision.rests_on == std::vector{object_name<ClusterQueue>("shard")});
  CHECK(found(trial.decide(Door::kValidate, broken, broken)) == found(decision));
  CHECK(found(trial.decide(Door::kMutate, broken)).empty());

  CHECK(found(trial.check(with(broken, "metadata: {labels: {app.kubernetes.io/managed-by: Helm}}"))) ==
        Ids{"E config/missing-object"});
  CHECK(found(trial.check(with(broken, "metadata: {annotations: {usher.internal/ignore: config}}"))).empty());
  CHECK(found(administered("rules: {config: off}").check(broken)).empty());
  trial.view_is_fresh = false;
  CHECK(found(trial.decide(Door::kValidate, broken)).empty());
}

}  // namespace usher::testing
