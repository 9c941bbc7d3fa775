#include "cluster/pools/cluster_api.h"

#include <algorithm>

namespace usher::cluster {
namespace {

std::string_view capacity_annotation(const Value& object, std::string_view name) {
  return object.at("metadata.annotations")["capacity.cluster-autoscaler.kubernetes.io/" + std::string(name)].text();
}

// The text before and after the first `mark`.
std::pair<std::string, std::string> cut_at(std::string_view text, char mark) {
  const std::size_t at = std::min(text.find(mark), text.size());
  return {std::string(trim(text.substr(0, at))), std::string(trim(text.substr(std::min(at + 1, text.size()))))};
}

void read_machine_labels(const Value& object, NodeTemplate& nodes) {
  for (const std::string_view entry : split(capacity_annotation(object, "labels"), ',')) {
    if (!trim(entry).empty()) nodes.node_labels.push_back(cut_at(entry, '='));
  }
  // Cluster API copies a Machine's labels to its node only within these domains.
  for (auto& label : read_labels(object.at("spec.template.metadata.labels"))) {
    const std::string domain = cut_at(label.first, '/').first;
    const bool is_copied = domain == "node-role.kubernetes.io" || domain.ends_with("node-restriction.kubernetes.io") ||
                           domain.ends_with("node.cluster.x-k8s.io");
    if (is_copied && !label_value(nodes.node_labels, label.first)) nodes.node_labels.push_back(std::move(label));
  }
  nodes.add_labels(nodes.node_labels);
  for (const std::string_view entry : split(capacity_annotation(object, "taints"), ',')) {
    auto [pair, effect] = cut_at(entry, ':');
    auto [key, value] = cut_at(pair, '=');
    if (effect == "NoSchedule" || effect == "NoExecute")
      nodes.taints.push_back({std::move(key), std::move(value), std::move(effect)});
  }
}

// What the annotations leave out comes from the provider's machine template, which usher does not read.
void read_machine_size(const Value& object, NodeTemplate& nodes) {
  const auto add = [&](std::string_view resource, std::string_view annotation) {
    const std::optional<Quantity> amount = Quantity::parse(capacity_annotation(object, annotation));
    if (amount && !resource.empty()) nodes.size.push_back({std::string(resource), *amount});
    return amount.has_value();
  };
  const bool has_cpu = add("cpu", "cpu");
  nodes.lists_all_devices = add("memory", "memory") && has_cpu;
  add(capacity_annotation(object, "gpu-type"), "gpu-count");
  add("ephemeral-storage", "ephemeral-disk");
  if (!add("pods", "maxPods") && nodes.lists_all_devices) nodes.size.push_back({"pods", Quantity::units(110)});
}

}  // namespace

MachineGroup MachineGroup::read(const Value& object, std::string_view kind) {
  MachineGroup group{.cluster_name = std::string(object.at("spec.clusterName").text())};
  const Value& annotations = object.at("metadata.annotations");
  const auto most = parse_integer(annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size"].text());
  // A MachineSet inherits the annotations of its MachineDeployment, which is the one that scales.
  const bool is_owned = std::ranges::any_of(object.at("metadata.ownerReferences").items(), [](const Value& owner) {
    return owner["kind"].text() == "MachineDeployment";
  });
  if (most.value_or(0) <= 0 || is_owned ||
      !annotations["cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size"].is_set())
    return group;

  const std::int64_t replicas = std::max<std::int64_t>(object.at("spec.replicas").integer().value_or(0), 0);
  const std::int64_t ready =
      std::clamp<std::int64_t>(object.at("status.readyReplicas").integer().value_or(0), 0, replicas);
  NodeTemplate& nodes = group.nodes.emplace(NodeTemplate{.kind = std::string(kind),
                                                         .pool = std::string(object.at("metadata.name").text()),
                                                         .open_keys = {"*kubernetes.io/arch", "*kubernetes.io/os"},
                                                         .most_nodes = std::max(*most, replicas),
                                                         .copies_its_nodes = replicas > 0});
  // A machine that is still starting has no node yet, so it counts among those to come.
  if (object["status"].is_set() || replicas == 0) nodes.existing = ready;
  read_machine_labels(object, nodes);
  read_machine_size(object, nodes);
  return group;
}

}  // namespace usher::cluster
