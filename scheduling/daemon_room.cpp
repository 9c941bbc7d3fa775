#include "scheduling/daemon_room.h"

#include <algorithm>

#include "scheduling/template_fit.h"

namespace usher::scheduling {
namespace {

Quantity part_of(Quantity whole, std::int64_t parts) {
  const Quantity step = *Quantity::parse("1m");
  return step * whole.holds(step * parts);
}

Quantity left_of(Quantity size, std::string_view resource, Quantity taken) {
  if (size == Quantity::unlimited()) return size;
  if (taken.is_zero() && (resource == "cpu" || resource == "memory"))
    taken = std::min(*Quantity::parse(resource == "cpu" ? "500m" : "1Gi"), part_of(size, 4));
  return size - taken;
}

// A DaemonSet's controller adds tolerations for the taints that pass.
bool stands(const NodeDaemon& daemon, const Taint& taint) {
  return is_passing_taint(taint) ||
         std::ranges::any_of(daemon.tolerations, [&](const Toleration& one) { return one.tolerates(taint); });
}

bool runs_on_any(const NodeDaemon& daemon, const NodeIndex& index, NodeSet nodes) {
  for (const auto& [taint, tainted] : index.taints) {
    if (nodes.intersects(tainted) && !stands(daemon, taint)) nodes.remove(tainted);
  }
  return std::ranges::any_of(daemon.terms, [&](const std::vector<Requirement>& term) {
    NodeSet selected = nodes;
    for (const Requirement& requirement : term) index.keep_matching(selected, requirement);
    return !selected.empty();
  });
}

// A daemon may select a label that a node gets only once it runs, so only the template's own labels keep one away.
bool may_run_on(const NodeDaemon& daemon, const Supply& supply, const NodeTemplate& nodes) {
  PodSetDemand pod{.tolerations = {.in_template = daemon.tolerations}};
  for (const std::vector<Requirement>& term : daemon.terms) {
    std::vector<const Requirement*>& labels = pod.affinity.emplace_back().labels;
    for (const Requirement& requirement : term) {
      if (nodes.names_key(requirement.key)) labels.push_back(&requirement);
    }
  }
  return TemplateFitter({.nodes = supply.nodes}, pod, {}).fit(nodes).obstacles == 0;
}

}  // namespace

Quantity largest_request(const Supply& supply, const NodeSet& nodes, std::string_view resource) {
  const NodeIndex& index = *supply.nodes;
  const Quantity size = index.largest(nodes, resource);
  // Any one of the largest nodes will do.
  NodeSet largest = nodes;
  index.keep_offering(largest, resource, size);
  NodeSet one(index.node_count);
  largest.visit_in(index.every_node, [&](NodeNumber node) {
    one.add(PackedNodes({node}));
    return false;
  });
  Quantity taken;
  for (const NodeDaemon& daemon : supply.daemons) {
    const Quantity amount = amount_of(daemon.requests, resource);
    if (!amount.is_zero() && runs_on_any(daemon, index, one)) taken = taken + amount;
  }
  return left_of(size, resource, taken);
}

Quantity largest_request(const Supply& supply, const NodeTemplate& nodes, std::string_view resource, Quantity size) {
  Quantity taken;
  for (const NodeDaemon& daemon : supply.daemons) {
    const Quantity amount = amount_of(daemon.requests, resource);
    if (!amount.is_zero() && may_run_on(daemon, supply, nodes)) taken = taken + amount;
  }
  // No object says what the kubelet keeps. A cloud's defaults are up to a tenth of the CPUs, and a quarter of the
  // memory.
  if (resource == "cpu" || resource == "memory") {
    if (nodes.size_is_capacity) size = size - part_of(size, resource == "cpu" ? 10 : 4);
  }
  return left_of(size, resource, taken);
}

}  // namespace usher::scheduling
