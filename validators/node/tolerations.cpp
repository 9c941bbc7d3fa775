#include "validators/node/tolerations.h"

#include <algorithm>

#include <fmt/format.h>

#include <algorithm>

#include "base/keys.h"
#include "validators/subject.h"

namespace usher::validators {
namespace {

// Whether the taint marks a node that is unwell, being emptied or kept for the system. No advice sends work there.
bool keeps_all_work_away(const Taint& taint) {
  const std::vector<std::string_view> signs = split(
      "node.kubernetes.io/ node-role.kubernetes.io/ node.cloudprovider. broken cordon criticaladdons decommission "
      "degraded delet disrupt drain evict fail faulty health impending maint not-ready notready out-of-service problem "
      "quarantine reboot repair shutdown terminat uninitialized unregistered unschedulable upgrad",
      ' ');
  const std::string text = lower(taint.key + '=' + taint.value);
  return std::ranges::any_of(signs, [&](std::string_view sign) { return text.find(sign) != std::string::npos; });
}

// GKE gives the pods of such a namespace its compute class, unless they pick one.
bool has_default_class(const Subject& subject) {
  if (subject.cluster.pools == nullptr) return false;
  const Namespace* record = subject.cluster.get<Namespace>().find(subject.workload.namespace_name);
  return record != nullptr && std::ranges::any_of(record->labels, [](const auto& label) {
           return label.first.starts_with("cloud.google.com/default-compute-class");
         });
}

}  // namespace

bool runs_toleration_plugin(const Subject& subject) {
  if (const std::optional<bool>& stated = subject.policy.nodes.extended_resource_toleration) return *stated;
  // A Pod that the API server has accepted has been through its plugins.
  if (subject.workload.kind->is_pod() && subject.is_accepted_by_api_server()) return false;
  return subject.context.toleration_plugin_ran.value_or(subject.cluster.nodes->is_managed_service);
}

scheduling::PodTolerations read_pod_tolerations(const Subject& subject, const PodSet& pods) {
  scheduling::PodTolerations tolerations{.in_template = pods.tolerations,
                                         .template_is_unknown = pods.unknown.tolerations};
  if (!subject.judges_nodes()) return tolerations;
  const RuntimeClass* runtime = subject.runtime_class(pods);
  if (runtime != nullptr) tolerations.added_to_pod = runtime->tolerations;
  // A pod that names its node never meets the scheduler.
  tolerations.pod_is_unknown =
      pods.setting("nodeName").is_set() || (runtime == nullptr && pods.setting("runtimeClassName").is_set());
  for (const auto& [resource, amount] : subject.requests(pods)) {
    if (is_device(resource) && !amount.is_zero() && runs_toleration_plugin(subject))
      tolerations.added_to_pod.push_back({.key = resource, .op = "Exists", .effect = "NoSchedule"});
  }
  // GKE lets a pod onto the nodes of the compute class that it picks.
  const auto picks_class = [](const NodeRequirement& one) {
    return one.key == keys::kComputeClass && one.op == Operator::kIn;
  };
  const auto term_picks_class = [&](const AffinityTerm& term) {
    return std::ranges::any_of(term.requirements, picks_class);
  };
  if (std::ranges::any_of(pods.selector, picks_class) || std::ranges::any_of(pods.affinity, term_picks_class) ||
      has_default_class(subject))
    tolerations.added_to_pod.push_back({.key = std::string(keys::kComputeClass), .op = "Exists"});
  return tolerations;
}

std::string describe(const Taint& taint) {
  return printable(fmt::format("{}{}{}:{}", taint.key, taint.value.empty() ? "" : "=", taint.value, taint.effect));
}

void advise_dropping(const Value& requirement, Report& report) {
  if (!requirement.is_object()) {
    report.remove(requirement);
    return;
  }
  // An empty term matches no node, so whatever would be left empty goes too.
  const Value* emptied = &requirement;
  while (emptied->parent()->size() == 1 && emptied->key() != "affinity") emptied = emptied->parent();
  report.remedy("remove the node affinity for " + quote(requirement["key"].text())).remove(*emptied);
}

void advise_toleration(const PodSet& pods, const Taint& taint, Report& report) {
  if (keeps_all_work_away(taint)) {
    report.remedy("ask an administrator when those nodes take work again, or for others").needs_administrator();
    return;
  }
  const Value& holder = pods.spec_overrides->exists() ? *pods.spec_overrides : *pods.spec;
  report
      .remedy(fmt::format("add an item to the pod's tolerations: {{key: {}, operator: Exists, effect: {}}}",
                          quote(taint.key), taint.effect))
      .append_json({holder, "tolerations"}, fmt::format(R"({{"key":{},"operator":"Exists","effect":"{}"}})",
                                                        json_string(taint.key), taint.effect));
}

}  // namespace usher::validators
