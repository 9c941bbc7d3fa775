#include "validators/node/tolerations.h"

#include <fmt/format.h>

#include <algorithm>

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

}  // namespace

scheduling::PodTolerations read_pod_tolerations(const Subject& subject, const PodSet& pods) {
  scheduling::PodTolerations tolerations{.in_template = pods.tolerations,
                                         .template_is_unknown = pods.unknown.tolerations};
  if (!subject.judges_nodes()) return tolerations;
  const RuntimeClass* runtime = subject.runtime_class(pods);
  if (runtime != nullptr) tolerations.added_to_pod = runtime->tolerations;
  // A pod that names its node never meets the scheduler.
  tolerations.pod_is_unknown =
      pods.setting("nodeName").is_set() || (runtime == nullptr && pods.setting("runtimeClassName").is_set());
  // The ExtendedResourceToleration plugin, which GKE and EKS run.
  for (const auto& [resource, amount] : subject.requests(pods)) {
    if (subject.policy.nodes.extended_resource_toleration != false && resource.find('/') != std::string::npos &&
        !amount.is_zero())
      tolerations.added_to_pod.push_back({.key = resource, .op = "Exists"});
  }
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
