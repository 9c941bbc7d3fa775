#include "validators/node/tolerations.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "validators/subject.h"

namespace usher::validators {
namespace {

bool any_tolerates(std::span<const Toleration> tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& one) { return one.tolerates(taint); });
}

}  // namespace

bool Tolerations::tolerate(const Taint& taint) const {
  if (pods_.unknown.tolerations) return true;
  return any_tolerates(pods_.tolerations, taint) || added_by_kueue(taint) ||
         (seen_by_ == SeenBy::kScheduler && added_to_the_pod(taint));
}

bool Tolerations::added_by_kueue(const Taint& taint) const {
  if (flavor_ != nullptr) return any_tolerates(flavor_->tolerations, taint);
  const KueueChain& chain = subject_.kueue();
  if (!chain.is_named()) return false;
  return !chain.sound || std::ranges::any_of(chain.flavors, [&](const KueueFlavor& link) {
    return any_tolerates(link.flavor->tolerations, taint);
  });
}

bool Tolerations::added_to_the_pod(const Taint& taint) const {
  if (pods_.setting("nodeName").is_set()) return true;
  if (pods_.setting("runtimeClassName").is_set()) {
    const RuntimeClass* runtime = subject_.runtime_class(pods_);
    if (runtime == nullptr || any_tolerates(runtime->tolerations, taint)) return true;
  }
  // The ExtendedResourceToleration plugin, which GKE and EKS run.
  return subject_.policy.nodes.extended_resource_toleration != false &&
         !amount_of(subject_.requests(pods_), taint.key).is_zero();
}

const Taint* Tolerations::keep_tolerated(NodeSet& nodes) const {
  const Taint* first = nullptr;
  for (const auto& [taint, tainted] : subject_.cluster.nodes->taints) {
    if (!nodes.intersects(tainted) || tolerate(taint)) continue;
    nodes.remove(tainted);
    if (first == nullptr) first = &taint;
  }
  return first;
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
  // Such a taint marks a node that is sick or being emptied, and no advice should send work there.
  if (taint.key.starts_with("node.kubernetes.io/") || taint.key.starts_with("node-role.kubernetes.io/")) {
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
