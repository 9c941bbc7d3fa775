#include "validators/unused_templates.h"

#include <unordered_set>

#include "workload/adapters/adapter.h"

namespace usher::validators {

void soften_in_unused_templates(const Workload& workload, std::vector<Finding>& findings) {
  if (findings.empty()) return;
  std::unordered_set<const Value*> unused;
  for (const PodSet& pods : workload.pod_sets) {
    const Owner& owner = workload.owner_of(pods);
    const Adapter* adapter = owner.kind->adapter;
    if (adapter != nullptr && adapter->unused_template != nullptr) unused.insert(adapter->unused_template(owner, pods));
  }
  for (Finding& finding : findings) {
    const Value* place = &finding.path.nearest(*workload.object);
    while (place != nullptr && !unused.contains(place)) place = place->parent();
    if (place == nullptr || finding.severity != Severity::kError) continue;
    finding.severity = Severity::kWarning;
    finding.message += "; as written, no pods are made of this template";
  }
}

}  // namespace usher::validators
