#include <fmt/format.h>

#include "cluster/resource_slice.h"
#include "tests/validators/rule_table.h"

namespace usher::testing {
namespace {

std::string dra_object(std::string_view kind, std::string_view name, std::string_view spec,
                       std::string_view version = "v1") {
  return fmt::format("---\n{{apiVersion: resource.k8s.io/{}, kind: {}, metadata: {{name: {}}}, spec: {{{}}}}}\n",
                     version, kind, name, spec);
}

std::string device_node(std::string_view name, std::string_view labels = "", std::string_view size = "",
                        std::string_view more = "") {
  return fmt::format(
      "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {0}, labels: {{kubernetes.io/hostname: {0}, {1}}}, {3}}}, "
      "status: {{allocatable: {{cpu: 8, {2}}}}}}}\n",
      name, labels, size, more);
}

// Four GPUs, two on each NUMA node.
std::string gpu_slice(std::string_view node, std::string_view model = "H100", std::string_view more = "",
                      int slices = 1) {
  std::string devices;
  for (int at = 0; at < 4; ++at) {
    devices += fmt::format(
        "{{name: gpu-{0}, attributes: {{model: {{string: {1}}}, numa: {{int: {2}}}, uuid: {{string: id-{3}-{0}-x}}, "
        "parent: {{string: up-{3}-{2}-x}}}}, capacity: {{memory: {{value: 80Gi}}}}, {4}}}, ",
        at, model, at / 2, node, more);
  }
  return dra_object(
      "ResourceSlice", node,
      fmt::format("driver: a.io, nodeName: {0}, pool: {{name: {0}, resourceSliceCount: {2}}}, devices: [{1}]", node,
                  devices, slices));
}

std::string gpu_class() { return dra_object("DeviceClass", "gpu", "extendedResourceName: a.io/gpu"); }

std::string gpu_request(std::string_view fields, std::string_view more = "") {
  return fmt::format("devices: {{requests: [{{name: gpu, exactly: {{deviceClassName: gpu, {}}}}}], {}}}", fields, more);
}

std::string selecting(std::string_view expression) {
  return gpu_request(fmt::format("selectors: [{{cel: {{expression: 'device.{}'}}}}]", expression));
}

std::string claim_template(std::string_view devices) {
  return dra_object("ResourceClaimTemplate", "gpus", fmt::format("spec: {{{}}}", devices));
}

Json gang_with(int pods, std::string_view pod_spec, std::string_view limits = "cpu: 1", std::string_view metadata = "",
               std::string_view pod_metadata = "") {
  return job(metadata, pod_metadata,
             fmt::format("restartPolicy: Never, containers: [{{name: a, image: a, resources: {{limits: {{{}}}}}}}], {}",
                         limits, pod_spec),
             fmt::format("completionMode: Indexed, parallelism: {0}, completions: {0}", pods));
}

constexpr std::string_view kFromTemplate = "resourceClaims: [{name: gpu, resourceClaimTemplateName: gpus}]";
constexpr std::string_view kFromClaim = "resourceClaims: [{name: gpu, resourceClaimName: shared}]";

Trial gpu_cluster(const std::string& more = "", std::string_view policy = "rules: {}") {
  return Trial(policy, gpu_class() + device_node("a", "pool: gpu, rack: r1") + gpu_slice("a") +
                           device_node("b", "pool: gpu, rack: r2") + gpu_slice("b") +
                           device_node("c", "pool: cpu, rack: r1") + more);
}

void check_claim(std::string_view devices, const Ids& findings, const std::string& mention = "", int pods = 1) {
  check_cases(gpu_cluster(claim_template(devices)),
              {{std::string(devices), gang_with(pods, kFromTemplate), findings, mention}});
}

constexpr std::string_view kDeviceQueue = R"(---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
resources: {deviceClassMappings: [{name: gpus, deviceClassNames: [gpu]}]}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: Topology, metadata: {name: racks}, spec: {levels: [{nodeLabel: rack}, {nodeLabel: kubernetes.io/hostname}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}, spec: {nodeLabels: {pool: gpu}, topologyName: racks}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: q}, spec: {clusterQueue: q}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu, gpus]
      flavors: [{name: any, resources: [{name: cpu, nominalQuota: 16}, {name: gpus, nominalQuota: 6}]}]
)";
constexpr std::string_view kInQueue = "labels: {kueue.x-k8s.io/queue-name: q}";

}  // namespace

TEST_CASE("a claim that no node meets is explained with what the devices have", "[device]") {
  const Ids none{"W device/no-device"};
  check_claim(gpu_request("count: 4"), {});
  check_claim(gpu_request("allocationMode: All"), {});
  check_claim(gpu_request("count: 5"), none, "no node has more than 4");
  check_claim(selecting(R"(attributes["a.io"].modle == "H100")"), none, "write model in place of modle");
  check_claim(selecting(R"(attributes["b.io"].model == "H100")"), none, "write a.io in place of b.io");
  check_claim(selecting(R"(attributes["a.io"].memory == 80)"), none, "which is a capacity");
  check_claim(selecting(R"(attributes["a.io"].model == "h100")"), none, "write H100 in place of h100");
  check_claim(selecting(R"(attributes["a.io"].model == "A100")"), none, "their model is H100");
  check_claim(selecting(R"(attributes["a.io"].model.newFunction())"), {});
  check_claim(gpu_request("count: 2", "constraints: [{matchAttribute: a.io/numa}]"), {});
  check_claim(gpu_request("count: 3", "constraints: [{matchAttribute: a.io/numa}]"), none, "at most 2 have one value");
  check_claim(gpu_request("count: 3", "constraints: [{distinctAttribute: a.io/numa}]"), none, "each a different");
  check_claim(gpu_request("count: 2", "constraints: [{matchAttribute: a.io/nuna}]"), none,
              "write numa in place of nuna");
  check_claim(
      "devices: {requests: [{name: a, deviceClassName: gpu, count: 3}, {name: b, deviceClassName: gpu, count: 2}]}",
      none, "together with");
  const std::string either =
      "devices: {requests: [{name: a, firstAvailable: [{name: x, deviceClassName: gpu, count: 9}, {name: y, ";
  check_claim(either + "deviceClassName: gpu, count: 4}]}]}", {});
  check_claim(either + "deviceClassName: gpu, count: 5}]}]}", none, "no other alternative fits");
  check_claim(either + "deviceClassName: gpus}]}]}", {"E device/unknown-class"}, "write deviceClassName: gpu");
}

TEST_CASE("another model is never offered in place of the one that was asked for", "[device]") {
  const Decision decision =
      gpu_cluster().check(object_of(claim_template(selecting(R"(attributes["a.io"].model == "A100")"))));
  CHECK(found(decision) == Ids{"W device/no-device"});
  CHECK_THAT(said(decision), !says("in place of"));
}

TEST_CASE("devices count toward the room for a gang", "[device]") {
  check_claim(gpu_request("count: 2"), {}, "", 4);
  check_claim(gpu_request("count: 2"), {"W node/no-room"}, "each needs 2 devices of the class", 5);
  check_claim(gpu_request("allocationMode: All"), {"W node/no-room"}, "hold only 2", 3);
  check_claim(gpu_request("count: 4, adminAccess: true"), {}, "", 5);
  check_cases(gpu_cluster(dra_object("ResourceClaim", "shared", gpu_request("count: 4"))),
              {{"eight share a node", gang_with(8, kFromClaim), {}},
               {"nine do not", gang_with(9, kFromClaim), {"W device/shared-claim"}, "no node holds more than 8"},
               {"no such claim",
                gang_with(1, "resourceClaims: [{name: gpu, resourceClaimName: shard}]"),
                {"W device/missing-claim"},
                "shared"},
               {"an extended resource", gang_with(2, "", "a.io/gpu: 4"), {}},
               {"too much of it", gang_with(1, "", "a.io/gpu: 5"), {"W device/no-device"}, "a.io/gpu"}});
}

TEST_CASE("devices count only on the nodes that a pod may use", "[device]") {
  check_cases(gpu_cluster(claim_template(gpu_request(""))),
              {{"another pool",
                gang_with(1, fmt::format("{}, nodeSelector: {{pool: cpu}}", kFromTemplate)),
                {"W device/no-device"},
                "pool: \"gpu\""}});
  const std::string small = dra_object("ResourceSlice", "c", "driver: a.io, nodeName: c, devices: [{name: a}]");
  check_cases(gpu_cluster(claim_template(gpu_request("count: 2")) + small),
              {{"too few there",
                gang_with(1, fmt::format("{}, nodeSelector: {{pool: cpu}}", kFromTemplate)),
                {"W device/no-device"},
                "may use has more than 1"}});
  const std::string wanted = claim_template(selecting(R"(attributes["a.io"].model == "B200")"));
  const Json pods = gang_with(1, kFromTemplate);
  check_cases(gpu_cluster(wanted + gpu_slice("c", "B200", "taints: [{key: broken, effect: NoSchedule}]")),
              {{"tainted", pods, {"W device/no-device"}, "broken"}});
  check_cases(gpu_cluster(wanted + gpu_slice("gone", "B200")), {{"the node is gone", pods, {"W device/no-device"}}});
  check_cases(gpu_cluster(wanted + gpu_slice("c", "H100", "", 2)), {{"a slice is yet to come", pods, {}}});
  check_cases(
      gpu_cluster(
          wanted +
          dra_object("ResourceSlice", "old",
                     "driver: a.io, allNodes: true, devices: [{name: a, basic: {attributes: {model: {string: B200}}}}]",
                     "v1beta1")),
      {{"v1beta1, for all nodes", pods, {}}});
  check_cases(gpu_cluster(wanted, "rules: {}\nnodes: {onDemand: true}"),
              {{"nodes on demand", pods, {}}, {"the template", object_of(wanted), {}}});
  Trial unread = gpu_cluster(wanted);
  unread.forget(cluster::ResourceSlice::kCollection);
  check_cases(unread, {{"slices unknown", pods, {}}});
}

TEST_CASE("the devices of nodes to come are unknown, unless those are copies", "[device]") {
  const std::string pool =
      "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: any}, spec: {template: {spec: "
      "{requirements: []}}}}\n";
  const auto check_with = [](const std::string& autoscaler, std::string_view devices, const Json& object,
                             const Ids& ids) {
    const std::string wanted = claim_template(devices);
    check_cases(gpu_cluster(autoscaler + wanted),
                {{std::string(devices), object.is_null() ? object_of(wanted) : object, ids}});
  };
  const Ids none{"W device/no-device"};
  check_with(pool, gpu_request("count: 8"), gang_with(3, kFromTemplate), {});
  check_with(pool, gpu_request("count: 8"), {}, {});
  check_with(pool, gpu_request("count: 33"), {}, none);
  check_with(pool, selecting(R"(attributes["a.io"].modle == "H100")"), gang_with(1, kFromTemplate), none);

  const std::string one_more = R"(---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-status}
data: {status: "{autoscalerStatus: Running, nodeGroups: [{name: gpu, health: {maxSize: 3, nodeCounts: {registered: {ready: 2}}}}]}"}
)";
  check_with(one_more, gpu_request("count: 4"), gang_with(3, kFromTemplate), {});
  check_with(one_more, gpu_request("count: 4"), gang_with(4, kFromTemplate), {"W node/no-room"});
  check_with(one_more, gpu_request("count: 5"), gang_with(1, kFromTemplate), none);
}

TEST_CASE("an attribute of a newer type may have any value", "[device]") {
  const std::string slice = dra_object(
      "ResourceSlice", "c", "driver: a.io, nodeName: c, devices: [{name: a, attributes: {links: {ints: [1, 2]}}}]");
  const Trial trial("rules: {}", gpu_class() + device_node("c") + slice +
                                     claim_template(selecting(R"(attributes["a.io"].links.includes(1))")));
  check_cases(trial, {{"a list", gang_with(1, kFromTemplate), {}}});
}

TEST_CASE("a resource that nodes list is judged as before, unless a class supplies it on another node", "[device]") {
  const std::string listed = gpu_class() + device_node("a", "", "a.io/gpu: 2") + gpu_slice("a");
  check_cases(Trial("rules: {}", listed), {{"as listed", gang_with(1, "", "a.io/gpu: 2"), {}},
                                           {"above that", gang_with(1, "", "a.io/gpu: 3"), {"W node/no-node"}}});
  check_cases(Trial("rules: {}", listed + device_node("b") + gpu_slice("b")),
              {{"from the class", gang_with(1, "", "a.io/gpu: 4"), {}},
               {"above both", gang_with(1, "", "a.io/gpu: 5"), {"W node/no-node"}}});
}

TEST_CASE("a claim needs no CRD", "[device]") {
  const Trial trial = gpu_cluster(
      "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.b.io}}\n");
  check_cases(trial, {{"a template", object_of(claim_template(gpu_request(""))), {}}});
}

TEST_CASE("a selector that does not compile is named with its place", "[device]") {
  check_cases(gpu_cluster(), {{"syntax",
                               object_of(claim_template(selecting("driver = 1"))),
                               {"E device/invalid-selector"},
                               "at its character"},
                              {"a field",
                               object_of(claim_template(selecting(R"(drivr == "a.io")"))),
                               {"E device/invalid-selector"},
                               "drivr"}});
}

TEST_CASE("a container has to name a claim of its pod, and a request of that claim", "[device]") {
  const auto naming = [](std::string_view used) {
    return job(
        "", "",
        fmt::format("restartPolicy: Never, containers: [{{name: a, image: a, resources: {{claims: [{{{}}}]}}}}], {}",
                    used, kFromTemplate));
  };
  check_cases(gpu_cluster(claim_template(gpu_request(""))),
              {{"both right", naming("name: gpu, request: gpu"), {}},
               {"no such request", naming("name: gpu, request: gpus"), {"W device/missing-claim"}, "has no request"}});
}

TEST_CASE("a denial for devices rests on their template", "[device]") {
  const Decision decision = gpu_cluster(std::string(kDeviceQueue) + claim_template(gpu_request("count: 4")))
                                .check(gang_with(2, kFromTemplate, "cpu: 1", kInQueue));
  REQUIRE(found(decision) == Ids{"E queue/exceeds-quota"});
  CHECK(std::ranges::count(decision.rests_on, object_name<ResourceClaimTemplate>("gpus", decision.namespace_name)) ==
        1);
}

TEST_CASE("an attribute with very many values makes no more sorts", "[device]") {
  std::string nodes = gpu_class();
  for (int at = 0; at < 130; ++at) nodes += device_node(fmt::format("n{}", at)) + gpu_slice(fmt::format("n{}", at));
  const Trial trial("rules: {}", nodes);
  CHECK(trial.cluster.devices->sorts.size() == 2);
  CHECK(trial.cluster.devices->groups.size() == 1);
  const std::string_view same_parent = "constraints: [{matchAttribute: a.io/parent}]";
  check_cases(trial,
              {{"by uuid", object_of(claim_template(selecting(R"(attributes["a.io"].uuid == "id-n7-1-x")"))), {}},
               {"two of a parent", object_of(claim_template(gpu_request("count: 2", same_parent))), {}},
               {"three", object_of(claim_template(gpu_request("count: 3", same_parent))), {"W device/no-device"}}});
}

TEST_CASE("quotas count devices by their class", "[device]") {
  const Trial kueue = gpu_cluster(std::string(kDeviceQueue) + claim_template(gpu_request("count: 3")));
  check_cases(kueue, {{"within the quota", gang_with(2, kFromTemplate, "cpu: 1", kInQueue), {}},
                      {"above it", gang_with(3, kFromTemplate, "cpu: 1", kInQueue), {"E queue/exceeds-quota"}, "gpus"},
                      // Kueue's topology holds a pod's limits against what the nodes list.
                      {"an extended resource", gang_with(2, "", "a.io/gpu: 3", kInQueue), {"W topology/does-not-fit"}},
                      {"above it too", gang_with(2, "", "a.io/gpu: 4", kInQueue), {"E queue/exceeds-quota"}, "gpus"}});
  const std::string plain_flavor =
      "---\n{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: any}}\n";
  check_cases(gpu_cluster(std::string(kDeviceQueue) + plain_flavor),
              {{"without topology", gang_with(2, "", "a.io/gpu: 3", kInQueue), {}}});
  const Decision in_one_rack = kueue.check(
      gang_with(2, kFromTemplate, "cpu: 1", kInQueue, "annotations: {kueue.x-k8s.io/podset-required-topology: rack}"));
  CHECK(found(in_one_rack) == Ids{"W topology/does-not-fit"});
  check_cases(gpu_cluster(std::string(kDeviceQueue) + claim_template(gpu_request("allocationMode: All"))),
              {{"all", gang_with(1, kFromTemplate, "cpu: 1", kInQueue), {"W device/not-admitted"}, "All"}});

  const std::string quota =
      "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: "
      "{gpu.deviceclass.resource.k8s.io/devices: 4}}}\n";
  check_cases(
      gpu_cluster(quota + claim_template(gpu_request("count: 4"))),
      {{"one pod", gang_with(1, kFromTemplate), {}}, {"two together", gang_with(2, kFromTemplate), {"W pod/quota"}}});
  check_cases(gpu_cluster(quota + claim_template(gpu_request("allocationMode: All"))),
              {{"all", gang_with(1, kFromTemplate), {"E pod/quota"}, "counts as 32"}});
}

TEST_CASE("HAMi's shares have to fit its cards", "[device]") {
  const std::string cards =
      GENERATE(R"([{"count": 10, "devmem": 24000, "devcore": 100}, {"count": 10, "devmem": 24000, "devcore": 100}])",
               "GPU-0,10,24000,100,A10,0,true:GPU-1,10,24000,100,A10,0,true:");
  const Trial hami("rules: {}", device_node("a", "", "nvidia.com/gpu: 20",
                                            fmt::format("annotations: {{hami.io/node-nvidia-register: '{}'}}", cards)));
  check_cases(hami,
              {{"four halves", gang_with(4, "", "nvidia.com/gpumem: 12000"), {}},
               {"five", gang_with(5, "", "nvidia.com/gpumem: 12000"), {"W node/no-room"}, "12000 MiB of a GPU"},
               {"by cores", gang_with(3, "", "nvidia.com/gpumem: 100, nvidia.com/gpucores: 60"), {"W node/no-room"}},
               {"above a card", gang_with(1, "", "nvidia.com/gpumem: 30000"), {"W device/no-device"}, "24000 MiB"},
               {"more cards",
                gang_with(1, "", "nvidia.com/gpu: 3, nvidia.com/gpumem: 1"),
                {"W device/no-device"},
                "more than 2 GPUs"},
               {"above 100", gang_with(1, "", "nvidia.com/gpucores: 150"), {"W device/invalid-share"}}});
  check_cases(Trial("rules: {}", device_node("a", "", "nvidia.com/gpu: 2")),
              {{"no HAMi", gang_with(1, "", "nvidia.com/gpumem: 1"), {"W node/no-node"}}});
}

TEST_CASE("KAI's fractions, memory and node pools", "[device]") {
  const Trial kai("rules: {}", device_node("a", "nvidia.com/gpu.memory: '24000', kai.scheduler/node-pool: small",
                                           "nvidia.com/gpu: 2"));
  const auto asking = [](int pods, std::string_view annotations, std::string_view limits = "cpu: 1",
                         std::string_view metadata = "") {
    return gang_with(pods, "schedulerName: kai-scheduler", limits, metadata,
                     fmt::format("annotations: {{{}}}", annotations));
  };
  const Ids invalid{"E device/invalid-share"};
  check_cases(kai,
              {{"four halves", asking(4, "gpu-fraction: '0.5'"), {}},
               {"five", asking(5, "gpu-fraction: '0.5'"), {"W node/no-room"}, "0.5 of a GPU"},
               {"two whole GPUs", asking(1, "gpu-memory: '48000'"), {}},
               {"above one", asking(1, "gpu-memory: '30000'"), {"W device/no-device"}, "24000 MiB"},
               {"three GPUs", asking(1, "gpu-fraction: '0.5', gpu-fraction-num-devices: '3'"), {"W device/no-device"}},
               {"a unit", asking(1, "gpu-memory: 4Gi"), invalid, "4096"},
               {"a whole", asking(1, "gpu-fraction: '1'"), invalid},
               {"both", asking(1, "gpu-fraction: '0.5', gpu-memory: '100'"), invalid},
               {"the number alone", asking(1, "gpu-fraction-num-devices: '2'"), invalid},
               {"beside whole GPUs", asking(1, "gpu-fraction: '0.5'", "nvidia.com/gpu: 1"), invalid},
               {"its pool", asking(1, "", "cpu: 1", "labels: {kai.scheduler/node-pool: small}"), {}},
               {"no such pool",
                asking(1, "", "cpu: 1", "labels: {kai.scheduler/node-pool: large}"),
                {"W node/no-node"},
                "node pool \"large\""},
               {"another scheduler", gang_with(1, "", "cpu: 1", "", "annotations: {gpu-fraction: '1'}"), {}}});
}

TEST_CASE("a GPU is offered under the name that the cluster has", "[device]") {
  const auto check_name = [](std::string_view labels, std::string_view offered, std::string_view asked, const Ids& ids,
                             const std::string& mention) {
    check_cases(Trial("rules: {}", device_node("a", labels, offered)),
                {{std::string(asked), gang_with(1, "", asked), ids, mention}});
  };
  const Ids renamed{"W device/gpu-name"};
  check_name("", "nvidia.com/gpu.shared: 8", "nvidia.com/gpu: 1", renamed, "write nvidia.com/gpu.shared");
  check_name("", "nvidia.com/mig-1g.10gb: 2, nvidia.com/mig-3g.40gb: 1", "nvidia.com/mig-2g.10gb: 1", renamed,
             "write nvidia.com/mig-3g.40gb");
  check_name("nvidia.com/gpu.product: A100-MIG-1g.5gb", "nvidia.com/gpu: 7", "nvidia.com/mig-1g.5gb: 1", renamed,
             "A100-MIG-1g.5gb");
  check_name("nvidia.com/gpu.sharing-strategy: mps", "nvidia.com/gpu: 8", "nvidia.com/gpu: 2",
             {"W device/invalid-share"}, "MPS");
  check_name("nvidia.com/gpu.sharing-strategy: none", "nvidia.com/gpu: 8", "nvidia.com/gpu: 2", {}, "");
}

}  // namespace usher::testing
