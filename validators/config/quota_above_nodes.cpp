#include "scheduling/new_nodes.h"
#include "validators/config/config.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// A little more than the nodes have is usual, as nodes come and go.
constexpr std::int64_t kTimesTheNodes = 2;

void check_flavor_quota(const NodeIndex& index, const Value& entry, const ResourceFlavor& flavor, Report& report) {
  const NodeSet nodes = index.labelled(flavor.node_labels);
  for (const Value& resource : entry["resources"].items()) {
    const std::string_view name = resource["name"].text();
    const std::optional<Quantity> quota = Quantity::parse(resource["nominalQuota"].text());
    // Kueue can also count things that no node has, such as credits.
    if (!quota || nodes.empty() || find(index.offers, name) == nullptr) continue;
    Quantity offered;
    nodes.visit_in(index.every_node, [&](NodeNumber node) {
      offered = offered + index.allocatable(node, name);
      return offered < *quota;
    });
    if (*quota <= offered * kTimesTheNodes) continue;
    report.warning(
        resource["nominalQuota"],
        fmt::format(
            "the quota of {} on the flavor {} is {}, and its nodes have {}, so Kueue admits work that stays Pending",
            printable(name), quote(entry["name"].text()), quota->text(), offered.text()),
        "write nominalQuota: " + offered.text());
  }
}

void check_quota_above_nodes(const Subject& subject, Report& report) {
  const Value& spec = subject.workload.object->at("spec");
  // An admission check may bring nodes, or send the work elsewhere.
  if (lasting_nodes(subject) == nullptr || spec["admissionChecks"].size() + spec["admissionChecksStrategy"].size() > 0)
    return;
  for (const Value& group : spec["resourceGroups"].items()) {
    for (const Value& entry : group["flavors"].items()) {
      const ResourceFlavor* flavor = subject.cluster.get<ResourceFlavor>().find(entry["name"].text());
      // With a Topology, Kueue counts the nodes itself.
      if (flavor == nullptr || !flavor->topology.empty()) continue;
      const auto may_grow = [&](const std::string& pool) {
        return flavor->node_labels.empty() || std::ranges::any_of(flavor->node_labels, [&](const auto& label) {
                 return glob_matches(pool, label.second);
               });
      };
      if (std::ranges::none_of(subject.policy.nodes.pools_on_demand, may_grow) &&
          !could_make_node_with(subject.get<read_supply>(), flavor->node_labels))
        check_flavor_quota(*lasting_nodes(subject), entry, *flavor, report);
    }
  }
}

}  // namespace

extern constinit const Rule kQuotaAboveNodesRule{
    .id = "config/quota-above-nodes",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "A flavor's quota is more than twice what its nodes have.",
    .explanation =
        "Kueue then admits work for which there is no room, and the pods wait in the scheduler, without the queue's "
        "order.",
    .example = {.diff = R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: ClusterQueue
 metadata: {name: shared}
 spec:
   namespaceSelector: {}
   resourceGroups:
     - coveredResources: [cpu]
       flavors:
-        - {name: any, resources: [{name: cpu, nominalQuota: 640}]}
+        - {name: any, resources: [{name: cpu, nominalQuota: 64}]}
)",
                .cluster = R"(
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: any}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: 64}}
)"},
    .check = check_quota_above_nodes,
};

}  // namespace usher::validators
