#include "validators/config/config.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_flavor_labels(const ConfigSubject& subject, const NodeIndex& index, Report& report) {
  NodeSet nodes = index.all();
  for (const Value& label : subject.object.at("spec.nodeLabels").members()) {
    const auto names_pool = [&](const std::string& pool) { return glob_matches(pool, label.text()); };
    if (std::ranges::any_of(subject.policy.nodes.pools_on_demand, names_pool)) return;
  }
  for (const Value& label : subject.object.at("spec.nodeLabels").members()) {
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

void check_topology_levels(const ConfigSubject& subject, const NodeIndex& index, Report& report) {
  NodeSet nodes = index.all();
  for (const Value& level : subject.object.at("spec.levels").items()) {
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

void check_config_no_node(const ConfigSubject& subject, Report& report) {
  if (subject.nodes() == nullptr || subject.nodes()->node_count == 0) return;
  if (subject.is<ResourceFlavor>()) check_flavor_labels(subject, *subject.nodes(), report);
  if (subject.is<Topology>()) check_topology_levels(subject, *subject.nodes(), report);
}

}  // namespace

extern constinit const Rule kConfigNoNodeRule{
    .id = "config/no-node",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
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
    .check_config = check_config_no_node,
};

}  // namespace usher::validators
