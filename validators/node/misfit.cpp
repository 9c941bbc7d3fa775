#include "validators/node/misfit.h"

#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void report_unoffered(const Subject& subject, const PodSet& pods, const std::string& resource, const std::string& nodes,
                      Report& report) {
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  const NodeIndex& index = *subject.cluster.nodes;
  std::vector<std::string_view> devices;
  for (const auto& [name, offer] : index.offers) {
    if (name.find('/') != std::string::npos && name != resource) devices.push_back(name);
  }
  std::ranges::sort(devices);
  const bool exists = index.offers.contains(resource);
  std::vector<std::string_view> meant = exists ? std::vector<std::string_view>() : nearest_names(resource, devices, 1);
  report
      .warning(
          fields.empty() ? *pods.pod_template : *fields.front(),
          fmt::format("{} requests {}, and no node{} offers that{}", name_pods(subject.workload, pods), quote(resource),
                      exists ? nodes : "", exists || devices.empty() ? "" : "; nodes offer " + list_of(devices)))
      .cause = resource;
  for (const std::string_view name : meant) {
    RemedyBuilder renaming = report.remedy("write " + printable(name));
    for (const Value* field : fields) renaming.rename(*field, name);
  }
  for (const NodeRequirement& entry : exists ? std::span(pods.selector) : std::span<const NodeRequirement>())
    report.remove(*entry.field);
  report
      .remedy(fmt::format("ask an administrator for nodes with {}; its device plugin may not be running",
                          printable(resource)))
      .needs_administrator();
}

void report_too_large(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  const NodeIndex& index = *subject.cluster.nodes;
  const std::string nodes = name_nodes(subject, pods, fit);
  // Each resource is held against the nodes that have enough of those before it, devices first.
  Resources requests = fit.requests;
  std::ranges::stable_partition(requests, [](const Resource& one) { return one.name.find('/') != std::string::npos; });
  std::ranges::stable_partition(
      requests, [&](const Resource& one) { return index.largest(fit.reachable, one.name) < one.amount; });
  NodeSet left = fit.tolerated.empty() ? fit.reachable : fit.tolerated;
  const NodeSet before = left;
  std::vector<std::string> met;
  for (const auto& [resource, amount] : requests) {
    if (amount.is_zero()) continue;
    if (index.largest(fit.reachable, resource).is_zero())
      return report_unoffered(subject, pods, resource, nodes, report);
    if (index.largest(left, resource).is_zero()) left = fit.reachable;
    const Quantity largest = index.largest(left, resource);
    if (largest >= amount) {
      index.keep_offering(left, resource, amount);
      met.push_back(fmt::format("{} {}", amount.text(), resource));
      continue;
    }
    const std::vector<const Value*> fields = fields_naming(pods, resource);
    const std::string with = met.empty() || left == before ? "" : " with " + list_of(views_of(met));
    report
        .warning(fields.empty() ? *pods.pod_template : *fields.front(),
                 fmt::format("{} requests {} {}, and the largest node{}{} has {}", name_one_pod(subject.workload, pods),
                             amount.text(), printable(resource), nodes, with, largest.text()))
        .cause = resource + largest.text();
    for (const NodeRequirement& entry : pods.selector) report.remove(*entry.field);
    advise_smaller_pods(subject, pods, resource, largest, report);
    report.remedy(fmt::format("ask an administrator for a node with {} {}", amount.text(), printable(resource)))
        .needs_administrator();
    return;
  }
}

}  // namespace

void report_misfit(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  const std::string name = name_pods(subject.workload, pods);
  if (fit.obstacle) {
    const Value& field = *fit.obstacle->field;
    report.warning(field, fmt::format("no node that {} could use has {}", name, fit.obstacle->demand)).cause =
        fit.obstacle->demand;
    if (field.key() == "topologyKey" || field.key() == "nodeName")
      report.remove(field.key() == "nodeName" ? field : *field.parent());
    for (const NodeRequirement& entry : pods.selector) report.remove(*entry.field);
    report.remedy("select nodes that have it, or ask an administrator for such a node").needs_administrator();
    return;
  }
  NodeSet large_enough = fit.reachable;
  for (const auto& [resource, amount] : fit.requests)
    subject.cluster.nodes->keep_offering(large_enough, resource, amount);
  if (large_enough.empty()) return report_too_large(subject, pods, fit, report);
  const Taint* taint = Tolerations(subject, pods, Tolerations::SeenBy::kScheduler,
                                   fit.flavors.size() == 1 ? fit.flavors[0]->flavor : nullptr)
                           .keep_tolerated(large_enough);
  const bool is_cordon = taint->key == "node.kubernetes.io/unschedulable";
  report
      .warning(*pods.pod_template,
               fmt::format("each node{} that is large enough for {} {}",
                           fit.flavors.empty() ? "" : name_nodes(subject, pods, fit), name,
                           is_cordon ? "is cordoned, or has a taint"
                                     : "has a taint that it does not tolerate, such as " + describe(*taint)))
      .cause = describe(*taint);
  advise_toleration(pods, *taint, report);
  for (const Resource& resource : fit.tolerated.empty() ? Resources() : fit.requests) {
    advise_smaller_pods(subject, pods, resource.name, subject.cluster.nodes->largest(fit.tolerated, resource.name),
                        report);
  }
}

void advise_flavor_instead(const Subject& subject, const PodSet& pods, const KueueFlavor& wanted,
                           const KueueFlavor& unwanted, Report& report) {
  for (const auto& [key, value] : wanted.flavor->node_labels) {
    if (label_value(unwanted.flavor->node_labels, key).value_or(value) == value) continue;
    report
        .remedy(
            fmt::format("choose the flavor {}, with nodeSelector: {{{}}}", quote(wanted.name), entry_line(key, value)))
        .set(pods.node_selector.path(*subject.workload.object).child(key), value);
    return;
  }
}

}  // namespace usher::validators
