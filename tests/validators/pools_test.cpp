#include <fmt/core.h>

#include "base/file.h"
#include "base/json.h"
#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

std::string autoscale_case(std::string_view name) {
  return read_file(fmt::format("{}/tests/data/cases/autoscale/{}.yaml", USHER_SOURCE_DIR, name));
}

Trial trial_of_pools(const std::string& cluster, const std::string& policy = "") {
  Trial trial(policy, cluster);
  trial.policy.severities.erase("node");
  return trial;
}

// `pods` that must run together.
Json gang(int pods, const std::string& selector, const std::string& limits, const std::string& more_in_pod = "") {
  return job("", "labels: {app: a}",
             fmt::format("nodeSelector: {{{}}}, containers: [{{resources: {{limits: {{{}}}}}}}], {}", selector, limits,
                         more_in_pod),
             fmt::format("completionMode: Indexed, parallelism: {0}, completions: {0}", pods));
}

std::string plain_node(const std::string& name, const std::string& labels, const std::string& spec = "",
                       const std::string& size = "cpu: 8") {
  return fmt::format(
      "\n---\napiVersion: v1\nkind: Node\nmetadata: {{name: {}, labels: {{{}}}}}\nspec: {{{}}}\n"
      "status: {{allocatable: {{{}}}}}\n",
      name, labels, spec, size);
}

std::string node_pool(const std::string& name, const std::string& requirements, const std::string& more_in_spec = "") {
  return fmt::format(
      "\n---\napiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {{name: {}}}\nspec: {{template: {{spec: "
      "{{nodeClassRef: {{group: karpenter.k8s.aws}}, requirements: [{}]}}}}, {}}}\n",
      name, requirements, more_in_spec);
}

std::string status_map(const std::string& text) {
  return fmt::format(
      "\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {{name: cluster-autoscaler-status}}\ndata: {{status: {}}}\n",
      Json(text).dump());
}

std::string affinity_for(const std::string& terms) {
  return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms +
         "]}}}";
}

const Ids kNoLabel{"W label/no-such-node"};
const Ids kNoNode{"W node/no-node"};
const Ids kNoRoom{"W node/no-room"};
const std::string kToleratesAll = "tolerations: [{operator: Exists}]";

}  // namespace

TEST_CASE("a NodePool rules out only what its definition does") {
  const std::string h100 = "example.com/accelerator: h100";
  const std::string small = "example.com/tier: small";
  check_cases(
      trial_of_pools(autoscale_case("karpenter")),
      {
          {"an old name of the zone",
           gang(1, h100 + ", failure-domain.beta.kubernetes.io/zone: us-east-1c", "", kToleratesAll), kNoLabel},
          {"a second term that fits",
           gang(1, h100, "",
                kToleratesAll + ", " +
                    affinity_for("{matchExpressions: [{key: a, operator: Exists}]}, {matchExpressions: [{key: a, "
                                 "operator: NotIn, values: [b]}]}")),
           {}},
          {"a node by its name", gang(1, "kubernetes.io/hostname: gone", ""), kNoLabel, "no pool could make"},
          {"a GPU from families that have none", gang(1, small, "nvidia.com/gpu: 1"), kNoNode, "without any"},
          {"all of a machine", gang(1, small, "cpu: 8"), kNoNode, "of which the kubelet keeps some"},
          {"nearly all of it", gang(1, small, "cpu: 7"), {}},
          {"a size that the pod itself selects", gang(1, small + ", karpenter.k8s.aws/instance-cpu: '2'", "cpu: 3"),
           kNoNode, "at most 2"},
          {"a type that a node shows to be too small",
           gang(1, "node.kubernetes.io/instance-type: g6.2xlarge", "cpu: 16", kToleratesAll), kNoNode, "7910m"},
          {"a type that no node shows",
           gang(1, "node.kubernetes.io/instance-type: g6.4xlarge", "cpu: 16", kToleratesAll),
           {}},
          {"one pod above the limit", gang(1, h100, "nvidia.com/gpu: 64", kToleratesAll), kNoNode, "a limit of 32"},
          {"its node is part of the limit", gang(17, "example.com/accelerator: l4", "nvidia.com/gpu: 1", kToleratesAll),
           kNoRoom, "only 16"},
          {"two pools together",
           gang(48, "karpenter.k8s.aws/instance-category: g", "nvidia.com/gpu: 1", kToleratesAll),
           {}},
          {"more than both", gang(49, "karpenter.k8s.aws/instance-category: g", "nvidia.com/gpu: 1", kToleratesAll),
           kNoRoom, "the largest"},
      });
}

TEST_CASE("a NodePool's own operators, limits and state count") {
  const std::string system = plain_node("system", "");
  check_cases(
      trial_of_pools(system + node_pool("a", "{key: karpenter.k8s.aws/instance-cpu, operator: Lte, values: ['32']}")),
      {{"within", gang(1, "", "cpu: 31"), {}}, {"above", gang(1, "", "cpu: 33"), kNoNode, "at most 32"}});
  check_cases(trial_of_pools(system + node_pool("a", "", "limits: {cpu: 0}")),
              {{"stopped", gang(1, "karpenter.sh/nodepool: a", ""), kNoLabel, "its limit of cpu is 0"}});
  const std::string apart =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "
      "kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}}]}}";
  check_cases(trial_of_pools(system + node_pool("a", "", "limits: {nodes: 3}")),
              {{"pods that share nodes", gang(40, "karpenter.sh/nodepool: a", "cpu: 1"), {}},
               {"one on each", gang(3, "karpenter.sh/nodepool: a", "", apart), {}},
               {"one too many", gang(4, "karpenter.sh/nodepool: a", "", apart), kNoRoom, "at most 3 nodes"}});
}

TEST_CASE("where Karpenter's pools cannot be read, today's nodes prove nothing") {
  Trial trial = trial_of_pools(autoscale_case("karpenter"));
  trial.forget(*cluster::collection_of(parse_json(R"({"apiVersion":"karpenter.sh/v1","kind":"NodePool"})").root()));
  check_cases(trial, {{"any label", gang(1, "a: b", "cpu: 1000"), {}}});
}

TEST_CASE("a group of Cluster API grows to its most nodes, and only in its own cluster") {
  std::string cluster = autoscale_case("cluster-api");
  // usher does not read the last object, the provider's machine template.
  cluster.erase(cluster.rfind("---\n"));
  const std::string gpu = "example.com/pool: gpu";
  check_cases(trial_of_pools(cluster),
              {{"all its nodes", gang(6, gpu, "nvidia.com/gpu: 2", kToleratesAll), {}},
               {"more", gang(7, gpu, "nvidia.com/gpu: 2", kToleratesAll), kNoRoom, "at most 3 nodes"},
               {"with the nodes that it has", gang(6, "example.com/pool: general", "cpu: 7"), {}},
               {"more than those", gang(7, "example.com/pool: general", "cpu: 7"), kNoRoom, "only 6"}});
  const std::string own = "  clusterName: lab\n  replicas: 0";
  cluster.replace(cluster.find(own), own.size(), "  clusterName: other\n  replicas: 0");
  check_cases(trial_of_pools(cluster), {{"another cluster's", gang(1, gpu, "", kToleratesAll), kNoLabel}});
}

TEST_CASE("a node group adds copies of the nodes that exist, or anything if it has none") {
  const std::string nodes = plain_node("a", "pool: a", "unschedulable: true");
  const auto group = [](int ready) {
    return fmt::format(
        "nodeGroups: [{{name: eks-a-0123abcd-1, health: {{nodeCounts: {{registered: {{ready: {}}}}}, maxSize: 4}}}}]",
        ready);
  };
  const std::string prose =
      "Cluster-autoscaler status at 2026-01-01:\nCluster-wide:\n  Health: Healthy (ready=9)\nNodeGroups:\n"
      "  Name: eks-a\n  Health: Healthy (ready=1 unready=0 cloudProviderTarget=1 (minSize=0, maxSize=4))\n";
  for (const std::string& status : {group(1), prose}) {
    check_cases(trial_of_pools(nodes + status_map(status)),
                {{"copies without the cordon", gang(3, "pool: a", "cpu: 8"), {}},
                 {"too many", gang(4, "pool: a", "cpu: 8"), kNoRoom},
                 {"too large", gang(1, "", "cpu: 9"), kNoNode}});
  }
  for (const std::string& status :
       {group(0), std::string("{ not: [yaml"), std::string("autoscalerStatus: Initializing")})
    check_cases(trial_of_pools(nodes + status_map(status)), {{"unknown", gang(9, "b: c", "cpu: 99"), {}}});

  const std::string pool = "labels: {pool: b, model: [x, z], rack: '*'}, allocatable: {cpu: 16}, maxNodes: 2";
  check_cases(trial_of_pools(nodes + status_map(group(0)), "nodes: {pools: [{name: a, " + pool + "}]}"),
              {{"described", gang(2, "pool: b, model: z, rack: any, topology.kubernetes.io/zone: any", "cpu: 16"), {}},
               {"too many", gang(3, "pool: b", "cpu: 16"), kNoRoom},
               {"a device that it lacks", gang(1, "pool: b", "nvidia.com/gpu: 1"), kNoNode, R"(the pool "a")"},
               {"another label", gang(1, "b: c", ""), kNoLabel}});
  check_cases(trial_of_pools(nodes + status_map(group(0)), "nodes: {pools: [{name: other, " + pool + "}]}"),
              {{"the empty group is another", gang(1, "b: c", ""), {}}});
  check_cases(trial_of_pools(nodes + status_map(group(0)), "nodes: {pools: [{name: other, nodeGroup: eks-a-*}]}"),
              {{"it is named", gang(1, "b: c", ""), kNoLabel}});
}

TEST_CASE("a mistake in a described pool is named") {
  CHECK_THROWS_WITH(Trial("nodes: {pools: [{name: a, allocatable: {cpu: lots}}]}"), says("is no quantity"));
  CHECK_THROWS_WITH(Trial("nodes: {pools: [{name: a, maxNodes: -1}]}"), says("is no number of nodes"));
  CHECK_THROWS_WITH(Trial("nodes: {pools: [{name: a}, {name: a}]}"), says("listed twice"));
  CHECK_THROWS_WITH(Trial("nodes: {pools: [{name: a, taints: [{key: a, effect: Never}]}]}"), says("NoSchedule"));
}

TEST_CASE("GKE makes what a class or auto-provisioning allows") {
  const std::string l4 = "cloud.google.com/compute-class: l4-inference";
  check_cases(trial_of_pools(autoscale_case("gke")),
              {{"its second priority", gang(50, l4, "nvidia.com/gpu: 2"), {}},
               {"another type", gang(1, l4 + ", cloud.google.com/gke-accelerator: nvidia-t4", "nvidia.com/gpu: 1"),
                kNoLabel, "nvidia-l4"},
               {"a GPU without a class", gang(1, "", "nvidia.com/gpu: 1"), kNoNode}});
  check_cases(
      trial_of_pools(autoscale_case("gke") + "\n---\napiVersion: v1\nkind: Namespace\nmetadata: {name: ml, labels: "
                                             "{cloud.google.com/default-compute-class: l4-inference}}\n"),
      {{"its namespace's class", gang(1, "", "nvidia.com/gpu: 1"), {}}});
  const std::string by_hand = plain_node("a", "cloud.google.com/gke-nodepool: a") +
                              "\n---\napiVersion: cloud.google.com/v1\nkind: ComputeClass\n"
                              "metadata: {name: own}\nspec: {priorities: [{nodepools: [a]}]}\n";
  const Json in_own = gang(1, "cloud.google.com/compute-class: own", "cpu: 99");
  check_cases(trial_of_pools(by_hand), {{"a pool made by hand may grow", in_own, {}}});
  check_cases(trial_of_pools(by_hand + status_map("nodeGroups: []")), {{"none can", in_own, kNoLabel}});
  const std::string tolerates_team = "tolerations: [{key: team, value: a, effect: NoSchedule}]";
  for (const std::string& cluster :
       {autoscale_case("gke-autopilot"), plain_node("a", "cloud.google.com/gke-nodepool: nap-e2-1")}) {
    check_cases(trial_of_pools(cluster),
                {{"any accelerator", gang(4, "cloud.google.com/gke-accelerator: nvidia-t4", "nvidia.com/gpu: 1"), {}},
                 {"a label of its own, with a toleration", gang(1, "team: a", "", tolerates_team), {}},
                 {"without one", gang(1, "team: a", ""), kNoLabel}});
  }
}

TEST_CASE("a TPU slice takes one pod on each host") {
  const auto tpu_job = [](int pods, const std::string& accelerator, const std::string& topology, int chips) {
    return gang(pods,
                fmt::format("cloud.google.com/gke-tpu-accelerator: {}, cloud.google.com/gke-tpu-topology: {}",
                            accelerator, topology),
                fmt::format("google.com/tpu: {}", chips));
  };
  const Ids mismatch{"W label/tpu-slice"};
  check_cases(trial_of_pools(""), {{"four hosts", tpu_job(4, "tpu-v6e-slice", "4x4", 4), {}},
                                   {"two such slices", tpu_job(8, "tpu-v6e-slice", "4x4", 4), {}},
                                   {"a host is missing", tpu_job(3, "tpu-v6e-slice", "4x4", 4), mismatch, "4 hosts"},
                                   {"eight chips on one host", tpu_job(3, "tpu-v6e-slice", "2x4", 8), {}},
                                   {"or on two", tpu_job(2, "tpu-v6e-slice", "2x4", 4), {}},
                                   {"one chip", tpu_job(1, "tpu-v6e-slice", "1x1", 1), {}},
                                   {"more than the slice", tpu_job(1, "tpu-v6e-slice", "1x1", 4), mismatch},
                                   {"a part of a host", tpu_job(8, "tpu-v5p-slice", "2x2x2", 1), mismatch, "2 pods"},
                                   {"a new accelerator", tpu_job(3, "tpu9", "4x4", 16), {}}});
}

TEST_CASE("one TPU slice's missing host does not hide another slice's missing chips") {
  const auto slice = [](const std::string& name, const std::string& accelerator, const std::string& topology) {
    return fmt::format(
        "{{name: {}, template: {{spec: {{completionMode: Indexed, parallelism: 3, completions: 3, template: {{spec: {{"
        "nodeSelector: {{cloud.google.com/gke-tpu-accelerator: {}, cloud.google.com/gke-tpu-topology: {}}}, "
        "containers: [{{resources: {{limits: {{google.com/tpu: 4}}}}}}]}}}}}}}}}}",
        name, accelerator, topology);
  };
  const Json jobset = object_of(fmt::format(
      "apiVersion: jobset.x-k8s.io/v1alpha2\nkind: JobSet\nmetadata: {{name: a}}\nspec: {{replicatedJobs: [{}, {}]}}",
      slice("a", "tpu-v6e-slice", "4x4"), slice("b", "tpu9", "4x8")));
  Ids findings = found(trial_of_pools("").check(jobset));
  std::ranges::sort(findings);
  CHECK(findings == Ids{"W label/tpu-slice", "W pod/unlikely-value"});
}

TEST_CASE("a device's taint is tolerated only where the plugin is known to run") {
  const auto gpu_node = [](const std::string& labels, const std::string& effect) {
    return plain_node("a", labels, "taints: [{key: nvidia.com/gpu, effect: " + effect + "}]", "nvidia.com/gpu: 8");
  };
  const Json gpu_job = gang(1, "", "nvidia.com/gpu: 1");
  const std::string eks = "eks.amazonaws.com/nodegroup: a";
  CHECK(found(trial_of_pools(gpu_node("", "NoSchedule")).check(gpu_job)) == kNoNode);
  CHECK(found(trial_of_pools(gpu_node(eks, "NoSchedule")).check(gpu_job)).empty());
  CHECK(found(trial_of_pools(gpu_node(eks, "NoExecute")).check(gpu_job)) == kNoNode);
  CHECK(found(trial_of_pools(gpu_node("", "NoSchedule"), "nodes: {extendedResourceToleration: true}").check(gpu_job))
            .empty());
  CHECK(
      found(trial_of_pools(gpu_node(eks, "NoSchedule"), "nodes: {extendedResourceToleration: false}").check(gpu_job)) ==
      kNoNode);
}

TEST_CASE("a cordon is named only if no other taint is in the way") {
  const std::string nodes = plain_node("a", "pool: a", "unschedulable: true") +
                            plain_node("b", "pool: a", "taints: [{key: team, effect: NoSchedule}]");
  check_cases(trial_of_pools(nodes), {{"both", gang(1, "pool: a", ""), kNoLabel, "such as team:NoSchedule"}});
}

TEST_CASE("a provisioning check brings nodes only for the resources that it manages") {
  std::string cluster = autoscale_case("check-capacity");
  const std::string adds_none = "check-capacity.autoscaling.x-k8s.io";
  cluster.replace(cluster.find(adds_none), adds_none.size(), "queued-provisioning.gke.io");
  const auto queued = [](const std::string& limits) {
    return with(gang(1, "", limits), "metadata: {labels: {kueue.x-k8s.io/queue-name: research}}");
  };
  check_cases(trial_of_pools(cluster),
              {{"GPUs", queued("nvidia.com/gpu: 16"), {}}, {"CPUs", queued("cpu: 128"), kNoNode}});
}

TEST_CASE("a flavor of an empty pool is no fault") {
  const auto flavor = [](const std::string& value) {
    return object_of(
        "{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: a}, spec: {nodeLabels: "
        "{example.com/accelerator: " +
        value + "}}}");
  };
  check_cases(trial_of_pools(autoscale_case("karpenter")),
              {{"a pool has it", flavor("h100"), {}}, {"none has", flavor("b200"), {"W config/no-node"}}});
}

TEST_CASE("a smaller pod leaves room for the DaemonSets of its nodes") {
  const auto daemon_set = [](const std::string& name, const std::string& selector, int cpus) {
    return fmt::format(
        "\n---\napiVersion: apps/v1\nkind: DaemonSet\nmetadata: {{name: {}, namespace: kube-system}}\nspec: "
        "{{template: "
        "{{spec: {{nodeSelector: {{{}}}, containers: [{{resources: {{requests: {{cpu: {}}}}}}}]}}}}}}\n",
        name, selector, cpus);
  };
  const std::string node = plain_node("a", "pool: a", "", "cpu: 32");
  check_cases(trial_of_pools(node), {{"none is known", gang(1, "", "cpu: 40"), kNoNode, R"(cpu: "31")"}});
  check_cases(trial_of_pools(node + daemon_set("all", "", 1) + daemon_set("own", "pool: a", 3) +
                             daemon_set("other", "pool: b", 8)),
              {{"two run there", gang(1, "", "cpu: 40"), kNoNode, R"(cpu: "28")"}});
}

}  // namespace usher::testing
