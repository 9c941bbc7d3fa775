#include "inspect/pools.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <stdexcept>

#include "base/keys.h"
#include "cluster/pools/pools.h"
#include "diagnostic/remedy_builder.h"
#include "scheduling/new_nodes.h"
#include "validators/label/partitions.h"

namespace usher::inspect {
namespace {

using PoolNodes = std::vector<cluster::NodePointer>;

// Even where all of today's nodes agree on these, the next one may differ.
bool varies_by_node(std::string_view key) {
  return key != keys::kTpuTopology &&
         (key.find("topology") != std::string_view::npos || key.starts_with("failure-domain."));
}

std::string label_lines(const PoolNodes& nodes) {
  constexpr std::size_t kMostValues = 16;
  std::map<std::string_view, std::set<std::string>> values;
  for (const cluster::NodePointer& node : nodes) {
    for (const auto& label : node->labels) values[label->first].insert(json_string(label->second));
  }
  std::string lines;
  for (const auto& [key, own] : values) {
    if (key == keys::kHostname) continue;
    std::string choice = own.size() == 1 ? *own.begin() : fmt::format("[{}]", fmt::join(own, ", "));
    if (varies_by_node(key) || own.size() > kMostValues) choice = json_string("*");
    lines += fmt::format("        {}: {}\n", json_string(key), choice);
  }
  return lines;
}

// A taint that only some of the nodes have was put there by hand.
std::string taint_lines(const PoolNodes& nodes) {
  std::string lines;
  for (const Taint& taint : *nodes.front()->taints) {
    const auto has_it = [&](const auto& node) { return std::ranges::count(*node->taints, taint) > 0; };
    if (is_passing_taint(taint) || !std::ranges::all_of(nodes, has_it)) continue;
    lines += fmt::format("        - {{key: {}, value: {}, effect: {}}}\n", json_string(taint.key),
                         json_string(taint.value), taint.effect);
  }
  return lines;
}

std::string pool_lines(std::string_view name, const PoolNodes& nodes, std::span<const NodeGroup> groups) {
  std::string lines = fmt::format("    - name: {}\n      labels:\n{}", json_string(name), label_lines(nodes));
  if (const std::string taints = taint_lines(nodes); !taints.empty()) lines += "      taints:\n" + taints;
  Resources largest;
  for (const cluster::NodePointer& node : nodes) merge(largest, *node->allocatable, Merge::kLarger);
  if (!largest.empty()) lines += "      allocatable:\n";
  for (const auto& [resource, amount] : largest)
    lines += fmt::format("        {}: \"{}\"\n", json_string(resource), amount.text());
  DescribedPool pool;
  pool.pool = name;
  std::int64_t most = 0;
  for (const NodeGroup& group : groups) most += group.is(pool) ? std::clamp<std::int64_t>(group.most, 0, 1'000'000) : 0;
  return lines + (most > 0
                      ? fmt::format("      maxNodes: {}\n", most)
                      : fmt::format("      # maxNodes: {}  # as today; without it, there is no bound\n", nodes.size()));
}

Json resources_as_json(const Resources& resources) {
  Json json = Json::object();
  for (const auto& [name, amount] : resources) json[name] = amount.text();
  return json;
}

std::string amounts_after(std::string_view words, const Resources& resources) {
  std::vector<std::string> amounts;
  for (const auto& [name, amount] : resources) {
    if (name != "pods") amounts.push_back(fmt::format("{} {}", amount.text(), printable(name)));
  }
  return amounts.empty() ? "" : fmt::format("    {}: {}\n", words, fmt::join(amounts, ", "));
}

void add_template(const NodeTemplate& nodes, PoolSummary& summary) {
  std::vector<std::string> labels;
  for (const Requirement& label : nodes.labels) {
    if (!label.key.starts_with("beta.") && !label.key.starts_with("failure-domain.") &&
        !label.key.starts_with("topology.ebs."))
      labels.push_back(describe(label));
  }
  std::vector<std::string> taints;
  taints.reserve(nodes.taints.size());
  for (const Taint& taint : nodes.taints)
    taints.push_back(
        printable(fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value, taint.effect)));
  summary.pools.push_back({{"kind", nodes.kind},
                           {"name", nodes.pool},
                           {"labels", labels},
                           {"taints", taints},
                           {"largestNode", resources_as_json(nodes.size)},
                           {"limits", resources_as_json(nodes.limits)},
                           {"maxNodes", nodes.most_nodes ? Json(*nodes.most_nodes) : Json()},
                           {"stoppedBecause", text_or_null(nodes.stopped_because)}});
  std::string& text = summary.text;
  text += fmt::format("  {} {}", nodes.kind, quote(nodes.pool));
  if (!nodes.stopped_because.empty()) {
    text += fmt::format(" makes no node, since {}\n", nodes.stopped_because);
    return;
  }
  text += nodes.most_nodes ? fmt::format(", up to {}\n", count_of(*nodes.most_nodes, "node")) : "\n";
  if (!labels.empty()) text += fmt::format("    labels: {}\n", fmt::join(labels, ", "));
  if (!taints.empty()) text += fmt::format("    taints: {}\n", fmt::join(taints, ", "));
  text += amounts_after("on one node", nodes.size) + amounts_after("on all its nodes", nodes.limits);
}

}  // namespace

std::string pools_for_policy(cluster::Store& store, const Policy& policy) {
  if (!store.known(cluster::NodeRecord::kCollection))
    throw std::runtime_error("the pools are made from the nodes, which cannot be read");
  std::map<std::string, PoolNodes> pools;
  for (const cluster::NodePointer& node : store.nodes()) {
    const auto is_karpenters = [](const auto& label) { return label->first == cluster::kKarpenterPoolKey; };
    const auto names_pool = [&](const auto& label) { return validators::is_partition_key(label->first, policy); };
    const auto label = std::ranges::find_if(node->labels, names_pool);
    if (label != node->labels.end() && !(*label)->second.empty() && std::ranges::none_of(node->labels, is_karpenters))
      pools[(*label)->second].push_back(node);
  }
  const std::shared_ptr<const ClusterView> view = store.view(nullptr);
  const auto* status = view->get<cluster::AutoscalerStatus>().find();
  std::string text =
      "# Written by `usher snapshot --pools`, for usher's policy. Keep only the pools that an autoscaler grows.\n";
  text += pools.empty() ? "nodes:\n  pools: []\n" : "nodes:\n  pools:\n";
  for (const auto& [name, nodes] : pools)
    text +=
        pool_lines(name, nodes, status != nullptr && status->groups ? *status->groups : std::span<const NodeGroup>());
  return text;
}

scheduling::Supply pools_of(const ClusterView& cluster, const Policy& policy) {
  return {.pools = cluster.pools.get(), .described_pools = policy.nodes.pools};
}

PoolSummary summarize_pools(const ClusterView& cluster, const Policy& policy) {
  const scheduling::Supply supply = pools_of(cluster, policy);
  PoolSummary summary;
  for (const NodeTemplate* nodes : templates_of(supply)) add_template(*nodes, summary);
  if (!summary.text.empty()) summary.text.insert(0, "\nPools that can add nodes:\n");
  const std::vector<std::string_view> unknown = pools_of_unknown_shape(supply);
  summary.unknown = unknown;
  if (!unknown.empty()) {
    summary.text += fmt::format(
        "\nusher does not know what nodes these could add, so it rules out no pod by its labels or size: {}.\n"
        "An administrator can describe a pool in the policy, under nodes.pools.\n",
        list_of(unknown));
  }
  return summary;
}

}  // namespace usher::inspect
