#include "validators/node/nearest_pool.h"

#include <ranges>

#include "scheduling/daemon_room.h"
#include "scheduling/new_nodes.h"
#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using scheduling::NearestPool;

// Null for a requirement that comes from a flavor, a volume or the queue.
const Value* field_stating(const Subject& subject, const PodSet& pods, const Requirement& requirement) {
  const auto is_it = [&](const NodeRequirement& one) { return static_cast<const Requirement&>(one) == requirement; };
  if (const auto found = std::ranges::find_if(pods.selector, is_it); found != pods.selector.end()) return found->field;
  for (const AffinityTerm& term : pods.affinity) {
    const auto found = std::ranges::find_if(term.requirements, is_it);
    if (found != term.requirements.end()) return found->field;
  }
  const std::optional<NodeRequirement>& label = subject.label_request(pods).addition;
  return label && is_it(*label) ? label->field : nullptr;
}

// Of the nearest pool if the pods aim at it, and else of any pool or node.
std::vector<std::string_view> values_on_offer(const Subject& subject, const NearestPool& nearest) {
  constexpr std::size_t kMostRead = 200;
  const std::string& key = nearest.requirement.key;
  if (nearest.is_aimed_at) return scheduling::values_of(*nearest.nodes, key);
  std::vector<std::string_view> values;
  for (const NodeTemplate* nodes : templates_of(subject.fitting().supply()))
    std::ranges::copy(scheduling::values_of(*nodes, key), std::back_inserter(values));
  if (const NodeIndex::Key* today = find(subject.cluster.nodes->keys, key)) {
    for (const auto& entry : today->values | std::views::take(kMostRead)) values.push_back(entry.first);
  }
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  std::erase_if(values, [&](std::string_view value) { return nearest.requirement.admits(value); });
  return values;
}

void report_label(const Subject& subject, const PodSet& pods, const NearestPool& nearest, Report& report) {
  const Requirement& needed = nearest.requirement;
  const Value* field = field_stating(subject, pods, needed);
  std::vector<std::string> rules;
  for (const Requirement& label : nearest.nodes->labels) {
    if (label.key == needed.key) rules.push_back(describe(label));
  }
  const std::string pool = name_pool(*nearest.nodes);
  report
      .warning(field != nullptr ? *field : *pods.pod_template,
               fmt::format("no node or pool suits {}: it needs {}{}, and the nearest, {}, {}",
                           name_pods(subject.workload, pods), describe(needed),
                           field != nullptr ? "" : " through its flavor, queue or pod spec", pool,
                           rules.empty() ? "does not define that label, so no node is made for it"
                                         : "makes only nodes with " + list_of(views_of(rules))))
      .cause = describe(needed) + pool;
  const std::vector<std::string_view> values = values_on_offer(subject, nearest);
  if (field != nullptr && field->is_string()) {
    const std::vector<std::string_view> near = nearest_names(field->text(), values);
    for (const std::string_view value : (near.empty() ? values : near) | std::views::take(3))
      report.write(*field, value);
  }
  // The pods still say which pool they want.
  if (field != nullptr && nearest.is_aimed_at && (values.empty() || !field->is_string()))
    advise_dropping(*field, report);
  report.remedy(fmt::format("ask an administrator to let {} make nodes with {}", pool, describe(needed)))
      .needs_administrator();
}

void report_size(const Subject& subject, const PodSet& pods, const NearestPool& nearest, Report& report) {
  const auto& [resource, amount] = nearest.request;
  const std::string pool = name_pool(*nearest.nodes);
  const bool is_limit = nearest.kind == scheduling::PoolObstacle::Kind::kLimit;
  std::string bound = (is_limit ? "has a limit of " : "makes nodes with at most ") + nearest.most.text();
  if (nearest.most.is_zero() && !is_limit) bound = "makes nodes without any";
  if (nearest.most >= amount) bound += ", of which the kubelet keeps some";
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  report
      .warning(fields.empty() ? *pods.pod_template : *fields.front(),
               fmt::format("no node or pool suits {}: it requests {} {}, and the nearest, {}, {}",
                           name_one_pod(subject.workload, pods), amount.text(), printable(resource), pool, bound))
      .cause = resource + pool;
  report
      .remedy(fmt::format("ask an administrator to let {} make nodes that hold {} {}", pool, amount.text(),
                          printable(resource)))
      .needs_administrator();
  advise_smaller_pods(subject, pods, resource,
                      largest_request(subject.fitting().supply(), *nearest.nodes, resource, nearest.most), report);
}

// Whether the nodes that exist tell less than the pool does.
bool comes_nearer(const Subject& subject, const PodSet& pods, const NearestPool& nearest, const NodeFit& fit) {
  using enum scheduling::PoolObstacle::Kind;
  const NodeIndex& today = *subject.cluster.nodes;
  if (nearest.kind == kLabel)
    return fit.reachable.empty() && (nearest.is_aimed_at || nearest.nodes->names_key(nearest.requirement.key));
  if (fit.reachable.empty()) return true;
  if (nearest.request.name.empty()) {
    return std::ranges::any_of(subject.demand(pods).requests, [&](const Resource& one) {
      return today.largest(fit.reachable, one.name) < one.amount;
    });
  }
  return today.largest(fit.reachable, nearest.request.name) < nearest.most;
}

bool report_nearest_pool(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  using enum scheduling::PoolObstacle::Kind;
  const std::optional<NearestPool> nearest = find_nearest_pool(subject.fitting().supply(), subject.demand(pods), fit);
  if (!nearest || !comes_nearer(subject, pods, *nearest, fit)) return false;
  const std::string pool = name_pool(*nearest->nodes);
  const auto warn = [&](const std::string& cause) {
    report
        .warning(*pods.pod_template, fmt::format("no node or pool suits {}: the nearest, {}, {}",
                                                 name_pods(subject.workload, pods), pool, cause))
        .cause = pool + cause;
  };
  if (nearest->kind == kLabel) {
    report_label(subject, pods, *nearest, report);
  } else if (nearest->kind == kTaint) {
    warn(fmt::format("has the taint {}, which it does not tolerate", describe(*nearest->taint)));
    advise_toleration(pods, *nearest->taint, report);
  } else if (nearest->kind == kStopped) {
    warn("makes no node, since " + nearest->nodes->stopped_because);
    report.remedy(fmt::format("ask an administrator for nodes from {}", pool)).needs_administrator();
  } else {
    report_size(subject, pods, *nearest, report);
  }
  return true;
}

}  // namespace

void report_without_node(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report,
                         const std::function<void()>& report_todays_nodes) {
  const bool has_pools = subject.fitting().supply().has_pools();
  if (has_pools && report_nearest_pool(subject, pods, fit, report)) return;
  const std::size_t before = report.findings().size();
  report_todays_nodes();
  if (has_pools && report.findings().size() > before)
    report.findings().back().message += "; no pool could make a node for it either";
}

std::string name_pool(const NodeTemplate& nodes) { return fmt::format("the {} {}", nodes.kind, quote(nodes.pool)); }

}  // namespace usher::validators
