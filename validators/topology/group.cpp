#include <charconv>
#include <map>

#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

bool is_unsigned_number(std::string_view text) {
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size();
}

void check_group_member(const PodSet& pods, const TopologyRequest& request, Report& report) {
  const Value& field = *request.group;
  if (is_unsigned_number(field.string())) {
    report.error(
        field, fmt::format("the pod set group is named {}, and Kueue takes no number for a name", quote(field.text())),
        "write\n" + entry_line(field.key(), fmt::format("group-{}", field.text())));
    report.write(field, fmt::format("group-{}", field.text()));
  }
  if (request.slice_level != nullptr || request.slice_size != nullptr || request.constraints != nullptr) {
    report.error(field, fmt::format("a pod set in the group {} cannot also have slices", quote(field.text())),
                 fmt::format("remove either {} or the slice annotations", field.key()));
    report.remove(field);
  } else if (request.level() == nullptr && !pods.unknown.metadata) {
    report.error(field,
                 fmt::format("a pod set in the group {} needs a required or a preferred level", quote(field.text())),
                 fmt::format("add {} or {} beside it", keys::kRequiredTopology, keys::kPreferredTopology));
    report.remove(field);
  }
}

void check_whole_group(const Subject& subject, const std::vector<const PodSet*>& members, Report& report) {
  const TopologyRequest& first = subject.topology_request(*members.front());
  const TopologyRequest& last = subject.topology_request(*members.back());
  const std::string group = quote(first.group->text());
  if (members.size() != 2) {
    report.error(*last.group,
                 fmt::format("the group {} has {}, and must have two: a leader and its workers", group,
                             count_of(std::ssize(members), "pod set")),
                 fmt::format("remove the annotation, or have exactly two pod templates carry\n{}",
                             entry_line(keys::kPodSetGroup, first.group->text())));
    report.remove(*last.group);
    return;
  }
  const Count one = members[0]->count;
  const Count other = members[1]->count;
  if (one && other && one != 1 && other != 1) {
    report.error(
        *first.group,
        fmt::format("the group {} has pod sets of {} and {} pods, and its leader must be one pod", group, *one, *other),
        fmt::format("give {} or {} exactly one pod", quote(members[0]->name), quote(members[1]->name)));
    report.remedy("remove the group's name from both").remove(*first.group).remove(*last.group);
  }
  if (first.level()->key() != last.level()->key() || first.level()->text() != last.level()->text()) {
    report.error(*last.level(), fmt::format("the two pod sets of the group {} ask for different topologies", group),
                 fmt::format("write what {} has:\n{}", quote(members[0]->name),
                             entry_line(first.level()->key(), first.level()->text())));
    report.remedy("write " + entry_line(first.level()->key(), first.level()->text()))
        .remove(*last.level())
        .set({*last.level()->parent(), first.level()->key()}, first.level()->text());
  }
}

void check_group(const Subject& subject, Report& report) {
  std::map<std::string_view, std::vector<const PodSet*>> groups;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    if (request.group == nullptr) continue;
    check_group_member(pods, request, report);
    groups[request.group->text()].push_back(&pods);
  }
  if (!subject.workload.kind->checks_pod_set_groups) return;
  for (const auto& [name, members] : groups) {
    const auto has_level = [&](const PodSet* pods) { return subject.topology_request(*pods).level() != nullptr; };
    if (std::ranges::all_of(members, has_level)) check_whole_group(subject, members, report);
  }
}

}  // namespace

extern constinit const Rule kGroupRule{
    .id = "topology/group",
    .summary = "A pod set group is not one leader with its workers on the same topology.",
    .explanation =
        "A group has exactly two pod sets, one of them with one pod, in the same mode at the same level, and "
        "without slices. Its name is no number.",
    .example = {R"(
 apiVersion: leaderworkerset.x-k8s.io/v1
 kind: LeaderWorkerSet
 metadata:
   name: serve
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   leaderWorkerTemplate:
     size: 2
     leaderTemplate:
       metadata:
         annotations:
           kueue.x-k8s.io/podset-group-name: model
           kueue.x-k8s.io/podset-required-topology: example.com/rack
       spec:
         containers:
           - {image: server, resources: {limits: {nvidia.com/gpu: 8}}}
     workerTemplate:
       metadata:
         annotations:
           kueue.x-k8s.io/podset-group-name: model
-          kueue.x-k8s.io/podset-required-topology: example.com/block
+          kueue.x-k8s.io/podset-required-topology: example.com/rack
       spec:
         containers:
           - {image: server, resources: {limits: {nvidia.com/gpu: 8}}}
)"},
    .check = check_group,
};

}  // namespace usher::validators
