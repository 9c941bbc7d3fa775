#include "validators/rule_kit.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

void report_order(const TopologyRequest& request, const SliceLayer& layer, Report& report) {
  if (&layer != request.layers.data()) {
    report.error(
        *layer.level_field,
        fmt::format("the slice layer {} is wider than {} before it", quote(layer.level), quote((&layer - 1)->level)),
        "list the layers widest first");
    return;
  }
  const Value& own = *request.level();
  std::string hint = "swap the two levels:\n" + entry_line(own.key(), layer.level);
  if (layer.level_field != request.constraints) hint += '\n' + entry_line(keys::kSliceTopology, own.text());
  report.error(*layer.level_field,
               fmt::format("the slice level {} is wider than {}, which is to hold all the slices", quote(layer.level),
                           quote(own.text())),
               hint);
  if (layer.level_field == request.constraints) {
    report.write(own, layer.level);
  } else {
    report
        .remedy(fmt::format("write {} and {}", entry_line(own.key(), layer.level),
                            entry_line(keys::kSliceTopology, own.text())))
        .set(own, layer.level)
        .set(*layer.level_field, own.text());
  }
}

void check_level_order(const Subject& subject, Report& report) {
  const std::vector<Levels> topologies = reachable_topologies(subject);
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    const SliceLayer* misordered = nullptr;
    const scheduling::TopologyDemand demand = request.demand();
    for (const Levels levels : topologies) {
      if (!has_all_levels(demand, levels)) continue;
      const std::optional<std::size_t> position = slice_out_of_order(demand, levels);
      misordered = position ? &request.layers[*position] : nullptr;
      if (misordered == nullptr) break;
    }
    if (misordered != nullptr) report_order(request, *misordered, report);
  }
}

}  // namespace

extern constinit const Rule kLevelOrderRule{
    .id = "topology/level-order",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .rests_on_kueue = true,
    .summary = "A slice level is wider than its pod set's.",
    .explanation =
        "Slices lie within the pod set's domain, so their level is the same or narrower, and each further "
        "layer is narrower still.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 4
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-required-topology: example.com/rack
-        kueue.x-k8s.io/podset-slice-required-topology: example.com/block
+        kueue.x-k8s.io/podset-required-topology: example.com/block
+        kueue.x-k8s.io/podset-slice-required-topology: example.com/rack
         kueue.x-k8s.io/podset-slice-size: "2"
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_level_order,
};

}  // namespace usher::validators
