#include <fmt/core.h>

#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

// The queue q has three flavors, in this order: large (quota 12, a node of 16 CPUs), small (quota 8, a node of 4), and
// absent (quota 12, no node).
Trial trial_with_flavors(std::string_view in_small_flavor = "", std::string_view in_small_node = "") {
  constexpr std::string_view kKueue = "---\napiVersion: kueue.x-k8s.io/v1beta2\n";
  std::string yaml = fmt::format("{}kind: LocalQueue\nmetadata: {{name: q}}\nspec: {{clusterQueue: c}}\n", kKueue);
  std::string quotas;
  for (const auto& [name, cpus] : {std::pair("large", 16), std::pair("small", 4), std::pair("absent", 0)}) {
    const bool is_small = cpus == 4;
    yaml += fmt::format("{0}kind: ResourceFlavor\nmetadata: {{name: {1}}}\nspec: {{nodeLabels: {{size: {1}}}, {2}}}\n",
                        kKueue, name, is_small ? in_small_flavor : "");
    quotas += fmt::format("{{name: {}, resources: [{{name: cpu, nominalQuota: {}}}]}},", name, is_small ? 8 : 12);
    if (cpus == 0) continue;
    yaml += fmt::format(
        "---\napiVersion: v1\nkind: Node\nmetadata: {{name: {0}, labels: {{size: {0}}}}}\nspec: {{{1}}}\n"
        "status: {{allocatable: {{cpu: {2}}}}}\n",
        name, is_small ? in_small_node : "", cpus);
  }
  Trial trial("", yaml + fmt::format("{}kind: ClusterQueue\nmetadata: {{name: c}}\nspec: {{namespaceSelector: {{}}, "
                                     "resourceGroups: [{{coveredResources: [cpu], flavors: [{}]}}]}}",
                                     kKueue, quotas));
  trial.policy.severities.erase("node");
  return trial;
}

Json job_requesting(const std::string& requests, const std::string& more_in_pod = "") {
  return job("labels: {kueue.x-k8s.io/queue-name: q}", "",
             "containers: [{resources: {requests: {" + requests + "}}}], " + more_in_pod);
}

}  // namespace

TEST_CASE("a pod is held against the nodes of each flavor that it could get") {
  check_cases(
      trial_with_flavors(),
      {
          {"it fits both, and a flavor without nodes proves nothing", job_requesting("cpu: 4"), {}},
          {"too large for the second",
           job_requesting("cpu: 6"),
           {"W node/fallback-flavor"},
           R"(the largest node of the flavor "small" has 4)"},
          {"the remedy",
           job_requesting("cpu: 6"),
           {"W node/fallback-flavor"},
           R"-(size: "large" (for the flavor "large") under)-"},
          {"it selects the first", job_requesting("cpu: 6", "nodeSelector: {size: large}"), {}},
          {"it is above the second's quota", job_requesting("cpu: 10"), {}},
          {"it selects the second", job_requesting("cpu: 6", "nodeSelector: {size: small}"), {"W node/no-node"}},
      });
}

TEST_CASE("a taint keeps pods out of a later flavor only if the flavor declares it") {
  const std::string taints = "[{key: team, value: a, effect: NoSchedule}]";
  check_cases(trial_with_flavors("", "taints: " + taints),
              {{"undeclared", job_requesting("cpu: 1"), {"W node/fallback-flavor"}, "team=a:NoSchedule"}});
  check_cases(trial_with_flavors("nodeTaints: " + taints, "taints: " + taints),
              {{"declared", job_requesting("cpu: 1"), {}}});
}

TEST_CASE("one cause gives one message") {
  check_cases(trial_with_flavors(), {
                                        {"two resources without quota",
                                         job_requesting("cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi"),
                                         {"E queue/resource-not-covered"},
                                         "requests ephemeral-storage, memory, for which"},
                                        {"a label that no flavor and no node has",
                                         job_requesting("cpu: 1", "nodeSelector: {size: larg}"),
                                         {"E queue/no-matching-flavor"},
                                         R"(write size: "large")"},
                                    });
}

}  // namespace usher::testing
