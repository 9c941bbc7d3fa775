#include "scheduling/tolerations.h"

#include <algorithm>

namespace usher::scheduling {
namespace {

bool any_tolerates(std::span<const Toleration> tolerations, const Taint& taint) {
  return std::ranges::any_of(tolerations, [&](const Toleration& one) { return one.tolerates(taint); });
}

}  // namespace

bool Tolerations::tolerate(const Taint& taint) const {
  if (own_.template_is_unknown || any_tolerates(own_.in_template, taint) || added_by_kueue(taint)) return true;
  return seen_by_ == SeenBy::kScheduler && (own_.pod_is_unknown || any_tolerates(own_.added_to_pod, taint));
}

bool Tolerations::added_by_kueue(const Taint& taint) const {
  if (flavor_ != nullptr) return any_tolerates(flavor_->tolerations, taint);
  return supply_.flavors_are_unknown || std::ranges::any_of(supply_.flavors, [&](const KueueFlavor& link) {
           return any_tolerates(link.flavor->tolerations, taint);
         });
}

const Taint* Tolerations::keep_tolerated(NodeSet& nodes) const {
  const Taint* first = nullptr;
  for (const auto& [taint, tainted] : supply_.nodes->taints) {
    if (!nodes.intersects(tainted) || tolerate(taint)) continue;
    nodes.remove(tainted);
    // A cordon on some of the nodes is not what keeps the pods from the others.
    if (first == nullptr || (is_passing_taint(*first) && !is_passing_taint(taint))) first = &taint;
  }
  return first;
}

}  // namespace usher::scheduling
