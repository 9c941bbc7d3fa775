#include "cluster/pools/karpenter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

namespace usher::cluster {
namespace {

// What a cloud's instance types add to the labels that Karpenter itself knows.
struct Provider {
  std::string_view group;  // of its node classes
  std::string_view open_keys;
  std::string_view size_prefix;  // of the labels cpu, memory and gpu-count
};

constexpr auto kProviders = std::to_array<Provider>({
    {"karpenter.k8s.aws", "karpenter.k8s.aws/* nvidia.com/gpu.present", "karpenter.k8s.aws/instance-"},
    {"eks.amazonaws.com", "eks.amazonaws.com/* nvidia.com/gpu.present", "eks.amazonaws.com/instance-"},
    {"karpenter.azure.com", "karpenter.azure.com/* kubernetes.azure.com/*", "karpenter.azure.com/sku-"},
});

// Karpenter takes the second key for the first.
constexpr auto kAliases = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"kubernetes.io/arch", "beta.kubernetes.io/arch"},
    {"kubernetes.io/os", "beta.kubernetes.io/os"},
    {"node.kubernetes.io/instance-type", "beta.kubernetes.io/instance-type"},
    {"topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"},
    {"topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"},
    {"topology.kubernetes.io/zone", "topology.ebs.csi.aws.com/zone"},
});

// Karpenter has the operators Gte and Lte besides those of Kubernetes.
Requirement read_pool_requirement(const Value& expression) {
  Requirement requirement = read_requirement(expression);
  const std::string_view op = expression["operator"].text();
  const std::int64_t bound = requirement.values.size() == 1 ? parse_integer(requirement.values[0]).value_or(-1) : -1;
  if ((op == "Gte" || op == "Lte") && bound >= 0 && bound < std::numeric_limits<std::int64_t>::max()) {
    requirement.op = op == "Gte" ? Operator::kGt : Operator::kLt;
    requirement.values = {std::to_string(bound + (op == "Gte" ? -1 : 1))};
  }
  for (const auto& [key, alias] : kAliases) {
    if (requirement.key == alias) requirement.key = key;
  }
  return requirement;
}

// Whether the pool is kept to families of Amazon's that have no GPU, such as c7i or m6g.
bool has_no_gpu_family(const NodeTemplate& nodes, std::string_view prefix) {
  const auto lacks_gpu = [](std::string_view name) {
    return !name.empty() && std::string_view("cmrt").find(name[0]) != std::string_view::npos &&
           (name.size() == 1 || (name[1] >= '0' && name[1] <= '9'));
  };
  return prefix.ends_with("/instance-") && std::ranges::any_of(nodes.labels, [&](const Requirement& label) {
           const bool names_family = label.key == fmt::format("{}category", prefix) ||
                                     label.key == fmt::format("{}family", prefix) ||
                                     label.key == "node.kubernetes.io/instance-type";
           return names_family && label.op == Operator::kIn && std::ranges::all_of(label.values, lacks_gpu);
         });
}

void add_provider(const Value& node_class, NodeTemplate& nodes) {
  const std::string_view api_version = node_class["apiVersion"].text();
  const std::string_view group =
      node_class["group"].is_set() ? node_class["group"].text() : api_version.substr(0, api_version.find('/'));
  if (!group.empty() && node_class["kind"].is_set())
    nodes.add_labels(
        {{fmt::format("{}/{}", group, lower(node_class["kind"].text())), std::string(node_class["name"].text())}});
  const auto* provider = std::ranges::find(kProviders, group, &Provider::group);
  if (provider == kProviders.end()) {
    // Nobody has the list of another provider's keys.
    nodes.open_keys.emplace_back("*");
    return;
  }
  for (const std::string_view pattern : split(provider->open_keys, ' ')) nodes.open_keys.emplace_back(pattern);
  const std::string prefix(provider->size_prefix);
  nodes.size_labels = {{prefix + "cpu", "cpu"},
                       {prefix + "memory", "memory", Quantity::units(std::int64_t{1} << 20)},
                       {prefix + "gpu-count", "nvidia.com/gpu"}};
  if (has_no_gpu_family(nodes, prefix)) nodes.size.push_back({"nvidia.com/gpu", {}});
}

void read_limits(const Value& object, NodeTemplate& nodes) {
  for (const Resource& limit : read_resources(object.at("spec.limits"))) {
    if (limit.amount.is_zero() && contains(std::array{"cpu", "memory", "nodes"}, limit.name))
      nodes.stopped_because = fmt::format("its limit of {} is 0", limit.name);
    if (limit.name == "nodes") {
      nodes.most_nodes = limit.amount.holds(Quantity::units(1));
    } else {
      nodes.limits.push_back(limit);
    }
  }
  if (const std::optional<std::int64_t> replicas = object.at("spec.replicas").integer()) {
    nodes.most_nodes = std::max<std::int64_t>(*replicas, 0);
    if (*replicas <= 0) nodes.stopped_because = "it has replicas: 0, and no pod makes a static pool grow";
  }
  for (const Value& ready : object.at("status.conditions").items()) {
    if (lower(ready["status"].text()) == "false") nodes.stopped_because = "it is not Ready";
  }
  if (object.at("metadata.deletionTimestamp").is_set()) nodes.stopped_because = "it is being deleted";
}

}  // namespace

KarpenterNodePool KarpenterNodePool::read(const Value& object) {
  const Value& spec = object.at("spec.template.spec");
  NodeTemplate nodes{.kind = "NodePool",
                     .pool = std::string(object.at("metadata.name").text()),
                     .open_keys = {"karpenter.sh/capacity-*", "karpenter.sh/initialized", "karpenter.sh/registered"},
                     .taints = read_taints(spec["taints"]),
                     .size_is_capacity = true};
  nodes.node_labels = {{std::string(kKarpenterPoolKey), nodes.pool}};
  nodes.add_labels(nodes.node_labels);
  nodes.add_labels(read_labels(object.at("spec.template.metadata.labels")));
  for (const Value& expression : spec["requirements"].items()) {
    const Requirement requirement = read_pool_requirement(expression);
    nodes.labels.push_back(requirement);
    for (const auto& [key, alias] : kAliases) {
      if (requirement.key == key) nodes.labels.push_back({std::string(alias), requirement.op, requirement.values});
    }
  }
  nodes.open_well_known_keys();
  add_provider(spec["nodeClassRef"], nodes);
  read_limits(object, nodes);
  return {std::move(nodes)};
}

}  // namespace usher::cluster
