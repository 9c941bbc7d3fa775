#include "validators/config/config.h"
#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_untolerated_taint(const Subject& subject, Report& report) {
  const NodeIndex* index = lasting_nodes(subject);
  if (!is_a<ResourceFlavor>(subject) || index == nullptr) return;
  const ResourceFlavor flavor = ResourceFlavor::read(*subject.workload.object);
  NodeSet nodes = index->labelled(flavor.node_labels);
  const Taint* first = nullptr;
  for (const auto& [taint, tainted] : index->taints) {
    const bool is_provided_for =
        taint.key.starts_with("node.kubernetes.io/") || std::ranges::count(flavor.taints, taint.key, &Taint::key) > 0 ||
        std::ranges::any_of(flavor.tolerations,
                            [&, &one = taint](const Toleration& toleration) { return toleration.tolerates(one); }) ||
        (taint.effect == "NoSchedule" && index->offers.contains(taint.key) && runs_toleration_plugin(subject));
    if (is_provided_for || !nodes.intersects(tainted)) continue;
    if (first == nullptr) first = &taint;
    nodes.remove(tainted);
  }
  if (first == nullptr || !nodes.empty()) return;
  report.warning(
      FieldPath().child("spec").child("tolerations"),
      fmt::format("the flavor's nodes have the taint {}, so Kueue admits pods that no node takes", describe(*first)),
      fmt::format("add to spec.tolerations: {{key: {}, operator: Exists}}\nor list it in spec.nodeTaints, so that only "
                  "pods that tolerate it get this flavor",
                  quote(first->key)));
}

}  // namespace

extern constinit const Rule kUntoleratedTaintRule{
    .id = "config/untolerated-taint",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "Each node of a flavor has a taint that the flavor neither tolerates nor lists.",
    .explanation =
        "Kueue adds a flavor's `tolerations` to the pods, and keeps pods from a flavor whose `nodeTaints` they do not "
        "tolerate. It knows nothing of the nodes' other taints.",
    .example = {.diff = R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: ResourceFlavor
 metadata: {name: spot}
 spec:
   nodeLabels: {example.com/pool: spot}
+  tolerations: [{key: spot, operator: Exists}]
)",
                .cluster = R"(
apiVersion: v1
kind: Node
metadata: {name: a, labels: {example.com/pool: spot}}
spec: {taints: [{key: spot, effect: NoSchedule}]}
)"},
    .check = check_untolerated_taint,
};

}  // namespace usher::validators
