#include "validators/rule_kit.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

std::string flavors_with(const FlavorSlot& slot, Objection objection) {
  std::vector<std::string_view> names;
  for (const FlavorOption& option : slot.options) {
    if (option.objection == objection) names.push_back(option.flavor->name);
  }
  return list_of(names);
}

void report_missing_request(const Subject& subject, const PodSet& pods, const FlavorSlot& slot, Report& report) {
  const FieldPath annotations = pods.metadata.annotations.path(*subject.workload.object);
  report.error(
      annotations,
      fmt::format("{} has no topology annotation, and fits only flavors of queue {} that need a topology request: {}",
                  name_pods(subject.workload, pods), quote(subject.kueue().name),
                  flavors_with(slot, Objection::kNeedsRequest)));
  // A TPU slice is one node pool, and pods that are spread over several hang.
  constexpr std::string_view kNodePool = "cloud.google.com/gke-nodepool";
  if (pods.node_selector.has("cloud.google.com/gke-tpu-topology") && contains(reachable_levels(subject), kNodePool)) {
    const std::string size = std::to_string(natural_slice(pods));
    report
        .remedy(fmt::format("write {} and {}", entry_line(keys::kSliceTopology, kNodePool),
                            entry_line(keys::kSliceSize, size)))
        .set(annotations.child(keys::kSliceTopology), kNodePool)
        .set(annotations.child(keys::kSliceSize), size);
    return;
  }
  report.remedy("write " + entry_line(keys::kUnconstrainedTopology, "true"))
      .set(annotations.child(keys::kUnconstrainedTopology), "true");
  report.remedy("ask an administrator for a queue with a flavor that needs no topology request").needs_administrator();
}

void advise_a_request(const Subject& subject, const PodSet& pods, Report& report) {
  const Value& containers = (*pods.spec)["containers"];
  if (!containers.is_array() || containers.size() == 0) return;
  report.remedy(R"(write cpu: "100m")")
      .set(subject.workload.path_of(*containers.items().begin()).child("resources").child("requests").child("cpu"),
           "100m");
}

void report_topology_obstacle(const Subject& subject, const FlavorSlot& slot, Report& report) {
  const PodSet& pods = subject.pod_set(*slot.members.front());
  const TopologyRequest& request = subject.topology_request(pods);
  const std::string name = name_pods(subject.workload, pods);
  const std::string queue = quote(subject.kueue().name);
  if (request.asked() == nullptr) return report_missing_request(subject, pods, slot, report);
  if (const std::string lacking = flavors_with(slot, Objection::kLacksLevel); lacking.empty()) {
    report.error(*request.asked(),
                 fmt::format("{} asks for topology, but queue {} has no node type (flavor) with a Topology for {}",
                             name, queue, list_of(views_of(slot.group->covered))));
    RemedyBuilder removal = report.remedy("remove the topology annotations");
    for (const Value* field : {request.required, request.preferred, request.unconstrained, request.slice_level,
                               request.slice_size, request.constraints, request.group}) {
      if (field != nullptr) removal.remove(*field);
    }
    report.remedy("ask an administrator for a queue whose flavor has a topologyName").needs_administrator();
  } else if (const std::vector<std::string_view> known = reachable_levels(subject);
             std::ranges::all_of(request.levels(), [&](const auto& level) { return contains(known, level.first); })) {
    // A level that no Topology has gets a finding from another rule.
    const auto option = std::ranges::find(slot.options, Objection::kLacksLevel, &FlavorOption::objection);
    report.error(*request.asked(),
                 fmt::format("{} names a level that is missing from each flavor of queue {} that it could use: {}",
                             name, queue, lacking));
    for (const auto& [level, field] : request.levels()) {
      if (contains(option->flavor->topology->levels, level) || field == request.constraints) continue;
      for (const std::string& known_level : option->flavor->topology->levels) report.write(*field, known_level);
    }
    report
        .remedy("ask an administrator for a flavor with that level; this one has " +
                list_of(views_of(option->flavor->topology->levels)))
        .needs_administrator();
  }
}

void check_no_topology_flavor(const Subject& subject, Report& report) {
  const FlavorOptions& options = subject.flavor_options();
  for (const FlavorSlot& slot : options.slots) {
    if (slot.obstacle() == FlavorSlot::Obstacle::kTopology) report_topology_obstacle(subject, slot, report);
  }
  constexpr std::string_view kGiveRequest = "give a container a request, as in\nresources: {requests: {cpu: 100m}}";
  for (const PodSetDemand* demand : options.requesting_nothing) {
    const PodSet& pods = subject.pod_set(*demand);
    report.error(
        *pods.pod_template,
        fmt::format(
            "{} requests nothing that needs quota, so Kueue picks no node type (flavor) for it, and cannot place it in "
            "the topology that {}",
            name_pods(subject.workload, pods), demand->topology.is_asked ? "it asks for" : "its queue implies"),
        std::string(kGiveRequest));
    advise_a_request(subject, pods, report);
  }
  // Only a warning, since Kueue does not document this, and another release may admit such pods.
  for (const PodSetDemand* demand : options.empty_in_domains) {
    const PodSet& pods = subject.pod_set(*demand);
    report.warning(
        *pods.pod_template,
        name_pods(subject.workload, pods) +
            " requests nothing, and under a topology Kueue finds room for no such pod, so the workload waits",
        std::string(kGiveRequest));
    advise_a_request(subject, pods, report);
  }
  for (const PodSetDemand* demand : options.spanning_groups) {
    const PodSet& pods = subject.pod_set(*demand);
    report.error(
        *pods.pod_template,
        fmt::format("{} draws on two resource groups of queue {}, and under topology it can have only one flavor",
                    name_pods(subject.workload, pods), quote(subject.kueue().name)),
        "name a queue that has all its resources in one group, or have this one's groups joined");
  }
}

}  // namespace

extern constinit const Rule kNoTopologyFlavorRule{
    .id = "topology/no-topology-flavor",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .rests_on_kueue = true,
    .summary = "The topology request and the queue's flavors do not go together.",
    .explanation =
        "A pod set that asks for topology needs exactly one flavor with a Topology, which it gets only by "
        "requesting resources. One that does not ask cannot use such a flavor, unless all the queue's "
        "flavors have one.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
-  labels: {kueue.x-k8s.io/queue-name: cpu}
+  labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
         kueue.x-k8s.io/podset-required-topology: example.com/rack
     spec:
       containers:
         - resources: {requests: {cpu: 4}}
)"},
    .check = check_no_topology_flavor,
};

}  // namespace usher::validators
