#include "scheduling/new_nodes.h"
#include "validators/config/config.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_flavor_labels(const Subject& subject, const NodeIndex& index, Report& report) {
  const Labels labels = read_labels(subject.workload.object->at("spec.nodeLabels"));
  if (could_make_node_with(subject.get<read_supply>(), labels)) return;
  NodeSet nodes = index.all();
  for (const Value& label : subject.workload.object->at("spec.nodeLabels").members()) {
    const auto names_pool = [&](const std::string& pool) { return glob_matches(pool, label.text()); };
    if (std::ranges::any_of(subject.policy.nodes.pools_on_demand, names_pool)) return;
  }
  for (const Value& label : subject.workload.object->at("spec.nodeLabels").members()) {
    index.keep_labelled(nodes, label.key(), label.text());
    if (!nodes.empty()) continue;
    std::vector<std::string_view> values;
    if (const NodeIndex::Key* key = find(index.keys, label.key())) {
      for (const auto& entry : key->values) values.emplace_back(entry.first);
    }
    std::ranges::sort(values);
    report.warning(label,
                   fmt::format("no node has {}={}{}, so pods that Kueue admits on this flavor stay Pending",
                               printable(label.key()), printable(label.text()),
                               label.index() > 0 ? " together with the labels before it" : ""),
                   values.empty() ? "no node has that key at all: label the nodes, or correct it"
                                  : "the nodes have: " + list_of(values));
    return;
  }
}

// Under MultiKueue, a Topology or a flavor describes the nodes of the worker clusters.
bool serves_only_other_clusters(const Subject& subject) {
  bool is_used = false;
  for (const auto& [name, queue] : subject.cluster.get<ClusterQueue>().all()) {
    for (const auto& group : queue->resource_groups) {
      for (const auto& quota : group.flavors) {
        const ResourceFlavor* flavor = subject.cluster.get<ResourceFlavor>().find(quota.flavor);
        const std::string_view used = is_a<Topology>(subject) && flavor != nullptr ? flavor->topology : quota.flavor;
        if (used != subject.workload.name) continue;
        if (!queue->runs_elsewhere) return false;
        is_used = true;
      }
    }
  }
  return is_used;
}

void check_topology_levels(const Subject& subject, const NodeIndex& index, Report& report) {
  // A cloud labels a node with its place once it runs, and no pool says so beforehand.
  if (subject.get<read_supply>().has_pools()) return;
  NodeSet nodes = index.all();
  for (const Value& level : subject.workload.object->at("spec.levels").items()) {
    index.keep_matching(nodes, {std::string(level["nodeLabel"].text()), Operator::kExists});
    if (!nodes.empty()) continue;
    report.warning(
        level["nodeLabel"],
        fmt::format("no node has the label {}{}, and Kueue uses only nodes that have every level",
                    quote(level["nodeLabel"].text()), level.index() > 0 ? " together with the levels above it" : ""),
        "label the nodes, or remove the level");
    return;
  }
}

void check_config_no_node(const Subject& subject, Report& report) {
  if (lasting_nodes(subject) == nullptr || lasting_nodes(subject)->node_count == 0 ||
      serves_only_other_clusters(subject))
    return;
  if (is_a<ResourceFlavor>(subject)) check_flavor_labels(subject, *lasting_nodes(subject), report);
  if (is_a<Topology>(subject)) check_topology_levels(subject, *lasting_nodes(subject), report);
}

}  // namespace

extern constinit const Rule kConfigNoNodeRule{
    .id = "config/no-node",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "No node has a flavor's labels, or all the levels of a Topology.",
    .explanation =
        "Work on such a flavor holds its quota and never runs. Name pools that grow on demand in the policy's "
        "`nodes.onDemand`.",
    .example = {.diff = R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: ResourceFlavor
 metadata: {name: large}
 spec:
   nodeLabels:
-    example.com/pool: larg
+    example.com/pool: large
)",
                .cluster = R"(
apiVersion: v1
kind: Node
metadata: {name: a, labels: {example.com/pool: large}}
)"},
    .check = check_config_no_node,
};

}  // namespace usher::validators
