#include <ranges>

#include "scheduling/new_nodes.h"
#include "validators/node/nearest_pool.h"
#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

std::vector<std::string_view> values_of(const NodeIndex::Key& key) {
  constexpr std::size_t kMostRead = 200;
  std::vector<std::string_view> values;
  for (const auto& entry : key.values | std::views::take(kMostRead)) values.push_back(entry.first);
  std::ranges::sort(values);
  return values;
}

std::string values_today(const NodeIndex& nodes, const NodeRequirement& requirement) {
  const NodeIndex::Key* key = find(nodes.keys, requirement.key);
  return key == nullptr ? "; no node has that key, so check its spelling"
                        : "; today's have " + list_of(values_of(*key));
}

void advise_values(const NodeIndex& nodes, const NodeRequirement& requirement, Report& report) {
  const NodeIndex::Key* key = find(nodes.keys, requirement.key);
  if (requirement.field == nullptr) return;
  if (key == nullptr || !requirement.field->is_string()) return advise_dropping(*requirement.field, report);
  const std::vector<std::string_view> values = values_of(*key);
  const std::vector<std::string_view> near = nearest_names(requirement.field->text(), values);
  for (const std::string_view value : (near.empty() ? values : near) | std::views::take(3)) {
    report.write(*requirement.field, value);
  }
}

// `taint` is on the nodes that the pods select, if there are any.
void report_todays_nodes(const Subject& subject, const PodSet& pods, const Taint* taint, Report& report) {
  const NodeIndex& nodes = *subject.cluster.nodes;
  const LabelRequest& request = subject.label_request(pods);
  std::vector<NodeRequirement> demands = pods.selector;
  if (request.addition) demands.push_back(*request.addition);
  for (const AffinityTerm& term : pods.affinity) {
    demands.insert(demands.end(), term.requirements.begin(), term.requirements.end());
  }
  if (demands.empty()) return;
  const auto unmet = std::ranges::find_if(demands, [&](const auto& demand) {
    NodeSet meeting = nodes.all();
    nodes.keep_matching(meeting, demand);
    return meeting.empty();
  });
  const NodeRequirement& blamed = taint == nullptr && unmet != demands.end() ? *unmet : demands.front();
  const Value& field = blamed.field != nullptr ? *blamed.field : *pods.pod_template;
  const std::string name = name_pods(subject.workload, pods);
  if (taint != nullptr) {
    report
        .warning(field, fmt::format("every node that {} selects has a taint that it does not tolerate, such as {}",
                                    name, describe(*taint)))
        .cause = describe(*taint);
    advise_toleration(pods, *taint, report);
  } else if (unmet != demands.end()) {
    report.warning(field, fmt::format("{} needs {}, and no node has that today", name, describe(blamed))).cause =
        describe(blamed);
    advise_values(nodes, blamed, report);
    report.remedy("ask an administrator for such nodes" + values_today(nodes, blamed)).needs_administrator();
  } else {
    std::vector<std::string> texts;
    texts.reserve(demands.size());
    for (const NodeRequirement& demand : demands) texts.push_back(describe(demand));
    report.warning(field, fmt::format("no node today meets all that {} needs: {}", name, list_of(views_of(texts))),
                   "some node meets each of them alone: remove one");
    for (const NodeRequirement& demand : demands | std::views::reverse | std::views::take(3)) {
      if (demand.field != nullptr) advise_dropping(*demand.field, report);
    }
  }
}

// Whether a pool could make a node with the pods' labels, and with no taint in their way. Its size is another question.
bool pool_has_labels(const Subject& subject, const PodSetDemand& pods) {
  const scheduling::Fitting& fitting = subject.fitting();
  if (pods.gets_nodes_on_demand && unknown_shape_fits(fitting.supply(), pods, {})) return true;
  if (!fitting.supply().has_pools()) return false;
  if (const std::optional<NodeFit>& fit = fitting.node_fit(pods); fit && fit->has_node()) return true;
  PodSetDemand of_no_size = pods;
  of_no_size.requests.clear();
  of_no_size.constraints.clear();
  return could_get_new_node(fitting.supply(), of_no_size, {.reachable = fitting.selected_nodes(pods)});
}

void check_pods_on_nodes(const Subject& subject, const PodSet& pods, Report& report) {
  const LabelRequest& request = subject.label_request(pods);
  if (request.clash || pods.count == 0 || (pods.selector.empty() && pods.affinity.empty() && !request.addition)) return;
  const PodSetDemand& own = subject.demand(pods);
  NodeSet left = subject.fitting().selected_nodes(own);
  const Taint* taint =
      scheduling::Tolerations(subject.fitting().supply(), own, scheduling::SeenBy::kScheduler).keep_tolerated(left);
  if (!left.empty() || pool_has_labels(subject, own)) return;
  report_without_node(subject, pods, {.reachable = subject.fitting().selected_nodes(own)}, report,
                      [&] { report_todays_nodes(subject, pods, taint, report); });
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
    .stops_at = Stage::kNode,
    .is_general = true,
    .summary = "No node or pool has these labels, or all that do have a taint that the pod does not tolerate.",
    .explanation =
        "The pod stays Pending until such a node joins. The rule is silent where a pool of unknown shape might "
        "make one (an empty node group, `nodes.onDemand`, a provisioning admission check), or where nodes live "
        "elsewhere (MultiKueue).",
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
