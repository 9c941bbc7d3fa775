#include "cluster/pools/gke.h"

#include <algorithm>
#include <array>

#include "base/keys.h"

namespace usher::cluster {
namespace {

// GKE makes these without any object.
constexpr std::array kBuiltInClasses{"Balanced", "Scale-Out", "Performance", "Accelerator"};

NodeTemplate gke_template(std::string_view kind, std::string_view pool) {
  NodeTemplate nodes{.kind = std::string(kind),
                     .pool = std::string(pool),
                     .open_keys = {"cloud.google.com/*", "*.gke.io/*", "node.kubernetes.io/*"},
                     .size_is_capacity = true};
  nodes.open_well_known_keys();
  return nodes;
}

// A class's taint keeps out the pods that do not pick it, but the default class is for those.
NodeTemplate class_template(std::string_view name) {
  NodeTemplate nodes = gke_template("ComputeClass", name);
  nodes.add_labels({{std::string(keys::kComputeClass), std::string(name)}});
  if (name != "default") nodes.taints.push_back({std::string(keys::kComputeClass), std::string(name), "NoSchedule"});
  return nodes;
}

// A priority's own label replaces that of the class.
void add_pool_config(const Value& config, NodeTemplate& nodes) {
  const Labels labels = read_labels(config["nodeLabels"]);
  std::erase_if(nodes.labels, [&](const Requirement& one) { return label_value(labels, one.key).has_value(); });
  nodes.add_labels(labels);
  for (Taint& taint : read_taints(config["taints"])) nodes.taints.push_back(std::move(taint));
}

void add_priority(const Value& priority, NodeTemplate& nodes) {
  const auto add_label = [&](std::string_view key, const Value& value) {
    if (value.is_set()) nodes.add_labels({{std::string(key), std::string(value.text())}});
  };
  add_label("cloud.google.com/machine-family", priority["machineFamily"]);
  add_label("node.kubernetes.io/instance-type", priority["machineType"]);
  add_label("cloud.google.com/gke-accelerator", priority["gpu"]["type"]);
  add_label(keys::kTpuAccelerator, priority["tpu"]["type"]);
  add_label(keys::kTpuTopology, priority["tpu"]["topology"]);

  // In a name like n2-highmem-16, the number is the CPUs.
  const std::vector<std::string_view> machine = split(priority["machineType"].text(), '-');
  const auto cpus = machine.size() == 3 ? parse_integer(machine[2]) : std::nullopt;
  if (cpus > 0 && contains(std::array{"standard", "highmem", "highcpu"}, machine[1]))
    nodes.size.push_back({"cpu", Quantity::units(*cpus)});

  for (const auto& [field, resource] : {std::pair("gpu", "nvidia.com/gpu"), std::pair("tpu", "google.com/tpu")}) {
    const Value& device = priority[field];
    if (!device.is_set()) continue;
    nodes.taints.push_back({resource, "present", "NoSchedule"});
    // Partitions and sharing multiply what a node offers.
    if (device["count"].integer() > 0 && !device["gpuSharing"].is_set())
      nodes.size.push_back({resource, Quantity::units(*device["count"].integer())});
  }
  add_pool_config(priority, nodes);
}

bool has_value_starting(const NodeIndex::Key* key, std::string_view prefix) {
  return key != nullptr &&
         std::ranges::any_of(key->values, [&](const auto& entry) { return entry.first.starts_with(prefix); });
}

}  // namespace

ComputeClass ComputeClass::read(const Value& object) {
  const Value& spec = object["spec"];
  ComputeClass compute_class{.creates_pools = spec.at("nodePoolAutoCreation.enabled").is_true() ||
                                              spec.at("autopilot.enabled").is_true()};
  NodeTemplate any = class_template(object.at("metadata.name").text());
  add_pool_config(spec["nodePoolConfig"], any);
  any.makes_tolerated_labels = true;
  for (const Value& priority : spec["priorities"].items()) {
    if (priority["nodepools"].is_set()) {
      compute_class.names_pools = true;
    } else {
      add_priority(priority, compute_class.nodes.emplace_back(any));
    }
  }
  if (spec["whenUnsatisfiable"].text() == "ScaleUpAnyway" || spec["priorities"].size() == 0)
    compute_class.nodes.push_back(std::move(any));
  return compute_class;
}

std::optional<std::vector<std::string>> add_gke_templates(const Known<ComputeClass>& classes, const NodeIndex& nodes,
                                                          bool knows_groups, std::vector<NodeTemplate>& templates) {
  const NodeIndex::Key* pools = find(nodes.keys, keys::kGkeNodePool);
  const bool is_autopilot = pools != nullptr && has_value_starting(&nodes.names, "gk3-");
  const bool provisions = is_autopilot || has_value_starting(pools, "nap-");
  if (!provisions && classes.size() == 0 && !nodes.keys.contains(keys::kComputeClass)) return std::nullopt;
  if (provisions) {
    NodeTemplate& any =
        templates.emplace_back(gke_template("GKE feature", is_autopilot ? "Autopilot" : "auto-provisioning"));
    any.labels.push_back({std::string(keys::kComputeClass), Operator::kDoesNotExist});
    any.makes_tolerated_labels = true;
  }
  for (const std::string_view name : kBuiltInClasses)
    templates.emplace_back(class_template(name)).makes_tolerated_labels = true;
  if (!classes) {
    // The classes cannot be read, so any may exist.
    NodeTemplate& any = templates.emplace_back(gke_template("ComputeClass", "of any name"));
    any.labels.push_back({std::string(keys::kComputeClass), Operator::kExists});
    any.taints.push_back({std::string(keys::kComputeClass), "", "NoSchedule"});
    any.open_keys = {"*"};
    return std::nullopt;
  }
  std::vector<std::string> made_by_hand;
  for (const auto& [name, one] : classes.all()) {
    const bool creates_pools = one->creates_pools || is_autopilot;
    if (creates_pools) templates.insert(templates.end(), one->nodes.begin(), one->nodes.end());
    if (creates_pools && !one->names_pools) continue;
    made_by_hand.emplace_back(name);
    if (!knows_groups) templates.emplace_back(class_template(name)).open_keys = {"*"};
  }
  return made_by_hand;
}

}  // namespace usher::cluster
