#include "validators/node/misfit.h"

#include "scheduling/daemon_room.h"
#include "scheduling/node_shortage.h"
#include "validators/device/shortage.h"
#include "validators/node/constraints.h"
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
    RemedyBuilder renaming =
        report.remedy(fmt::format("write {} in place of {}", printable(name), printable(resource)));
    for (const Value* field : fields) renaming.rename(*field, name);
  }
  for (const NodeRequirement& entry : exists ? std::span(pods.selector) : std::span<const NodeRequirement>())
    report.remove(*entry.field);
  report
      .remedy(fmt::format("ask an administrator for nodes with {}; its device plugin may not be running",
                          printable(resource)))
      .needs_administrator();
}

void report_too_large(const Subject& subject, const PodSet& pods, const scheduling::NodeShortage& shortage,
                      const std::string& nodes, Report& report) {
  const auto& [resource, amount] = shortage.needed;
  std::vector<std::string> met;
  for (const Resource& one : shortage.met) met.push_back(fmt::format("{} {}", one.amount.text(), one.name));
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  report
      .warning(fields.empty() ? *pods.pod_template : *fields.front(),
               fmt::format("{} requests {} {}, and the largest node{}{} has {}", name_one_pod(subject.workload, pods),
                           amount.text(), printable(resource), nodes,
                           met.empty() ? "" : " with " + list_of(views_of(met)), shortage.largest.text()))
      .cause = resource + shortage.largest.text();
  for (const NodeRequirement& entry : pods.selector) report.remove(*entry.field);
  advise_smaller_pods(subject, pods, resource, shortage.largest_request, report);
  report.remedy(fmt::format("ask an administrator for a node with {} {}", amount.text(), printable(resource)))
      .needs_administrator();
}

void report_unreachable(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  const auto [field, demand] = blame(pods, *fit.obstacle);
  report.warning(*field, fmt::format("no node that {} could use has {}", name_pods(subject.workload, pods), demand))
      .cause = demand;
  if (field->key() == "topologyKey" || field->key() == "nodeName")
    report.remove(field->key() == "nodeName" ? *field : *field->parent());
  for (const NodeRequirement& entry : pods.selector) report.remove(*entry.field);
  report.remedy("ask an administrator for such a node").needs_administrator();
}

void report_tainted(const Subject& subject, const PodSet& pods, const NodeFit& fit, const Taint& taint,
                    Report& report) {
  const bool is_cordon = taint.key == "node.kubernetes.io/unschedulable";
  report
      .warning(*pods.pod_template,
               fmt::format("each node{} that is large enough for {} {}",
                           fit.flavors.empty() ? "" : name_nodes(subject, pods, fit), name_pods(subject.workload, pods),
                           is_cordon ? "is cordoned, or has a taint"
                                     : "has a taint that it does not tolerate, such as " + describe(taint)))
      .cause = describe(taint);
  advise_toleration(pods, taint, report);
  if (fit.tolerated.empty()) return;
  for (const Resource& resource : subject.demand(pods).requests) {
    advise_smaller_pods(subject, pods, resource.name,
                        largest_request(subject.fitting().supply(), fit.tolerated, resource.name), report);
  }
}

}  // namespace

void report_misfit(const Subject& subject, const PodSet& pods, const NodeFit& fit, Report& report) {
  if (fit.lacks_devices()) return report_lack_of_devices(subject, pods, fit, report);
  using enum scheduling::NodeShortage::Kind;
  const scheduling::NodeShortage shortage = node_shortage(subject.fitting().supply(), subject.demand(pods), fit);
  switch (shortage.kind) {
    case kNoNodes: return;
    case kNotSelected: return report_unreachable(subject, pods, fit, report);
    case kNotOffered:
      return report_unoffered(subject, pods, shortage.needed.name, name_nodes(subject, pods, fit), report);
    case kTooSmall: return report_too_large(subject, pods, shortage, name_nodes(subject, pods, fit), report);
    case kTainted: return report_tainted(subject, pods, fit, *shortage.taint, report);
  }
}

std::string name_nodes(const Subject& subject, const PodSet& pods, const NodeFit& fit) {
  if (!fit.flavors.empty()) return " of the flavor " + quote(fit.flavors.front()->name);
  const auto& alternatives = subject.label_request(pods).alternatives;
  if (alternatives.size() == 1 && alternatives[0].size() == 1) return " of the pool " + quote(alternatives[0][0].label);
  return fit.tolerated.count() < subject.cluster.nodes->node_count ? " that it may use" : "";
}

void advise_flavor_instead(const Subject& subject, const PodSet& pods, const KueueFlavor& wanted,
                           const KueueFlavor& unwanted, Report& report) {
  for (const auto& [key, value] : wanted.flavor->node_labels) {
    if (label_value(unwanted.flavor->node_labels, key).value_or(value) == value) continue;
    report.remedy(fmt::format("write {} (for the flavor {})", entry_line(key, value), quote(wanted.name)))
        .set(pods.node_selector.path(*subject.workload.object).child(key), value);
    return;
  }
}

}  // namespace usher::validators
