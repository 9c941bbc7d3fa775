#include "validators/pod_groups.h"

#include "base/json.h"
#include "base/keys.h"

namespace usher::validators {
namespace {

// Empty for an object that is in no group.
std::string pod_group_of(const Value& object) {
  const Value& metadata = object["metadata"];
  const std::string_view name = metadata["labels"][keys::kPodGroupName].string();
  return name.empty() ? "" : std::string(metadata["namespace"].text()).append(1, '/').append(name);
}

}  // namespace

void PodGroups::add(const Value& object) {
  const std::string name = pod_group_of(object);
  if (name.empty()) return;
  ++groups_[name].pods;
  ++groups_[name].by_role[to_json(object["spec"])];
}

void PodGroups::add(const PodGroups& other) {
  for (const auto& [name, group] : other.groups_) {
    groups_[name].pods += group.pods;
    for (const auto& [role, count] : group.by_role) groups_[name].by_role[role] += count;
  }
}

void PodGroups::widen(Workload& workload) const {
  const auto group = workload.kind->is_pod() ? groups_.find(pod_group_of(*workload.object)) : groups_.end();
  if (group == groups_.end()) return;
  const auto role = group->second.by_role.find(to_json((*workload.object)["spec"]));
  if (role == group->second.by_role.end()) return;
  if (parse_integer(workload.metadata.annotations[keys::kPodGroupCount].text()) != group->second.pods) return;
  PodSet& pods = workload.pod_sets.front();
  pods.count = pods.least_admitted = role->second;
  pods.runs_together = true;
  workload.kueue.pods_admitted_alone = false;
}

}  // namespace usher::validators
