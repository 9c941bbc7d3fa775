#include "validators/label/node_match.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using model::NodeIndex;

// Tolerations that the pod will have although its template does not show them.
bool gains_toleration(const Subject& subject, const PodSet& pods, const model::Taint& taint) {
  if (!pods.complete || (*pods.spec)["runtimeClassName"].is_set() || (*pods.spec)["nodeName"].is_set()) return true;
  if (subject.workload.kind->is("apps", "DaemonSet") && taint.key.starts_with("node.kubernetes.io/")) return true;
  // The ExtendedResourceToleration plugin, which GKE and EKS run.
  if (!model::amount_of(subject.requests(pods), taint.key).is_zero()) return true;
  const KueueChain& chain = subject.kueue();
  if (!chain.is_named()) return false;
  return !chain.sound || std::ranges::any_of(chain.flavors, [&](const KueueFlavor& flavor) {
    return is_tolerated(taint, flavor.flavor->tolerations);
  });
}

// Null if the pod may run on one of the groups.
const model::Taint* barring_taint(const Subject& subject, const PodSet& pods, const NodeIndex::Groups& groups) {
  const NodeIndex& nodes = *subject.cluster.nodes;
  const model::Taint* first = nullptr;
  for (std::size_t i = 0; i < nodes.groups.size(); ++i) {
    if (!groups[i]) continue;
    const auto barring = std::ranges::find_if(nodes.groups[i].taints, [&](const model::Taint& taint) {
      return !is_tolerated(taint, pods.tolerations) && !gains_toleration(subject, pods, taint);
    });
    if (barring == nodes.groups[i].taints.end()) return nullptr;
    if (first == nullptr) first = &*barring;
  }
  return first;
}

std::string values_on_nodes(const NodeIndex& nodes, const model::Requirement& requirement) {
  constexpr std::size_t kMostRead = 200;
  const NodeIndex::Key* key = model::find(nodes.keys, requirement.key);
  if (key == nullptr)
    return fmt::format("no node has the key {}: remove it, or check its spelling", quote(requirement.key));
  std::vector<std::string_view> values;
  for (auto value = key->values.begin(); value != key->values.end() && values.size() < kMostRead; ++value) {
    values.push_back(value->first);
  }
  std::ranges::sort(values);
  return fmt::format("write a value that nodes have: {}", list_of(values));
}

void check_pods_on_nodes(const Subject& subject, const PodSet& pods, Report& report) {
  const NodeIndex& nodes = *subject.cluster.nodes;
  const LabelRequest& request = subject.label_request(pods);
  if (request.clash || pods.count == 0 || (pods.selector.empty() && pods.affinity.empty() && !request.addition)) return;
  const NodeIndex::Groups& groups = subject.selected_nodes(pods);
  const model::Taint* taint = barring_taint(subject, pods, groups);
  if (groups.any() && taint == nullptr) return;

  std::vector<model::NodeRequirement> demands = pods.selector;
  if (request.addition) demands.push_back(*request.addition);
  for (const model::AffinityTerm& term : pods.affinity) {
    demands.insert(demands.end(), term.requirements.begin(), term.requirements.end());
  }
  if (demands.empty()) return;
  const auto unmet = std::ranges::find_if(demands, [&](const auto& demand) { return nodes.matching(demand).none(); });
  const model::NodeRequirement& blamed = taint == nullptr && unmet != demands.end() ? *unmet : demands.front();
  const Value& field = blamed.field != nullptr ? *blamed.field : *pods.pod_template;
  const std::string name = name_pods(subject.workload, pods);
  if (taint != nullptr) {
    report.warning(field,
                   fmt::format("every node that {} selects has a taint that it does not tolerate, such as {}", name,
                               describe(*taint)),
                   "add to the pod's spec:\n" + toleration_line(*taint));
  } else if (unmet != demands.end()) {
    report.warning(field, fmt::format("{} needs {}, and no node has that today", name, model::describe(blamed)),
                   values_on_nodes(nodes, blamed));
  } else {
    std::vector<std::string> texts;
    texts.reserve(demands.size());
    for (const model::NodeRequirement& demand : demands) texts.push_back(model::describe(demand));
    report.warning(field,
                   fmt::format("no node today meets all that {} needs: {}", name, list_of(model::views_of(texts))),
                   "some node meets each of them alone: remove one");
  }
}

void check_no_such_node(const Subject& subject, Report& report) {
  if (!subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) check_pods_on_nodes(subject, pods, report);
}

}  // namespace

extern constinit const Rule kNoSuchNodeRule{
    .id = "label/no-such-node",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .summary = "No node has these labels, or all that do have a taint that the pod does not tolerate.",
    .explanation =
        "The pod stays Pending until such a node joins. The rule is silent where nodes come on demand "
        "(`nodes.onDemand`, or a provisioning admission check) or live elsewhere (MultiKueue).",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: synthesize}
 spec:
   nodeSelector:
-    usher.internal/partition: fpga
+    usher.internal/partition: highmem
)"},
    .check = check_no_such_node,
};

}  // namespace usher::validators
