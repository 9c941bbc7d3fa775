#include "validators/gang/gang.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

constexpr std::string_view kTaskGroupName = "yunikorn.apache.org/task-group-name";

void check_members(const Subject& subject, const Value& annotation, const TaskGroup& group, Report& report) {
  std::int64_t members = 0;
  // A pod may be one part of its application.
  bool others_may_join = subject.workload.kind->is_pod();
  for (const PodSet& pods : subject.workload.pod_sets) {
    others_may_join = others_may_join || pods.unknown.metadata || !pods.count;
    if (pods.metadata.annotations[kTaskGroupName].text() != group.name) continue;
    members += std::min<std::int64_t>(pods.count.value_or(0), 1 << 30);
    for (const auto& [resource, amount] : subject.scheduler_requests(pods)) {
      const Quantity reserved = amount_of(group.each, resource);
      if (amount <= reserved) continue;
      report.warning(
          pods.metadata.annotations[kTaskGroupName],
          fmt::format(
              "{} requests {} {}, and its task group {} reserves {} for each pod, so YuniKorn gives the reservation up",
              name_pods(subject.workload, pods), amount.text(), printable(resource), quote(group.name),
              reserved.text()));
      report.remedy(fmt::format("in the task group's minResource, write {}: \"{}\"", quote(resource), amount.text()));
    }
  }
  if (others_may_join || members >= group.members) return;
  report.warning(
      annotation,
      members == 0
          ? fmt::format("no pod names the task group {}, so its room is reserved for nothing", quote(group.name))
          : fmt::format("the task group {} has minMember {}, and only {} in it", quote(group.name), group.members,
                        count_of(members, "pod")),
      members == 0
          ? "remove the group, or add to a pod template's annotations\n" + entry_line(kTaskGroupName, group.name)
          : fmt::format("in the task group, write \"minMember\": {}", members));
}

void check_task_group(const Subject& subject, Report& report) {
  constexpr std::size_t kMostGroups = 32;
  // YuniKorn reads the groups from an application's first pod.
  const auto first = std::ranges::find_if(
      subject.workload.pod_sets, [](const PodSet& pods) { return pods.metadata.annotations.has(kTaskGroups); });
  if (first == subject.workload.pod_sets.end()) return;
  const Value& annotation = first->metadata.annotations[kTaskGroups];
  const std::vector<TaskGroup> groups = read_task_groups(annotation);
  for (const TaskGroup& group : std::span(groups).first(std::min(groups.size(), kMostGroups)))
    check_members(subject, annotation, group, report);
}

}  // namespace

extern constinit const Rule kTaskGroupRule{
    .id = "gang/task-group",
    .severity = Severity::kWarning,
    .needs_whole_object = true,
    .is_general = true,
    .summary = "One of YuniKorn's task groups does not match the pods that are in it.",
    .explanation =
        "YuniKorn reserves room for each group with placeholder pods. A group that no pod names, or with fewer pods "
        "than its minimum, holds room until it times out. A pod that asks for more than its placeholder cannot take "
        "that one's place.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
         yunikorn.apache.org/task-group-name: workers
         yunikorn.apache.org/task-groups: |
-          [{"name": "workers", "minMember": 2, "minResource": {"cpu": "1"}}]
+          [{"name": "workers", "minMember": 2, "minResource": {"cpu": "4"}}]
     spec:
       containers:
         - resources: {requests: {cpu: 4}}
)"},
    .check = check_task_group,
};

}  // namespace usher::validators
