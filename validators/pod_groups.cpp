#include "validators/pod_groups.h"

#include "model/json.h"
#include "model/keys.h"

namespace usher::validators {
namespace {

// Empty for an object that is in no group.
std::string pod_group_of(const model::Value& object) {
  const model::Value& metadata = object["metadata"];
  const std::string_view name = metadata["labels"][model::keys::kPodGroupName].string();
  return name.empty() ? "" : std::string(metadata["namespace"].text()).append(1, '/').append(name);
}

}  // namespace

void PodGroups::add(const model::Value& object) {
  const std::string name = pod_group_of(object);
  if (name.empty()) return;
  ++groups_[name].pods;
  ++groups_[name].by_role[model::to_json(object["spec"])];
}

void PodGroups::add(const PodGroups& other) {
  for (const auto& [name, group] : other.groups_) {
    groups_[name].pods += group.pods;
    for (const auto& [role, count] : group.by_role) groups_[name].by_role[role] += count;
  }
}

void PodGroups::widen(model::Workload& workload) const {
  const auto group = workload.kind->is_pod() ? groups_.find(pod_group_of(*workload.object)) : groups_.end();
  if (group == groups_.end()) return;
  const auto role = group->second.by_role.find(model::to_json((*workload.object)["spec"]));
  if (role == group->second.by_role.end()) return;
  if (model::parse_integer(workload.metadata.annotations[model::keys::kPodGroupCount].text()) != group->second.pods)
    return;
  model::PodSet& pods = workload.pod_sets.front();
  pods.count = pods.least_admitted = role->second;
  pods.runs_together = true;
  workload.kueue.pods_admitted_alone = false;
}

}  // namespace usher::validators
