#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_multiple_modes(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    if (request.sound) continue;
    std::vector<std::string_view> modes;
    const Value* last = nullptr;
    for (const Value* mode : {request.required, request.preferred, request.unconstrained}) {
      if (mode == nullptr) continue;
      modes.push_back(mode->key());
      last = mode;
    }
    if (modes.size() < 2) continue;
    report.error(*last,
                 fmt::format("{} asks for {} topology modes, and Kueue takes one", name_pods(subject.workload, pods),
                             modes.size()),
                 "keep only one of: " + list_of(modes));
    for (const Value* mode : {request.unconstrained, request.preferred, request.required}) {
      if (mode != nullptr) report.remove(*mode);
    }
  }
}

}  // namespace

extern constinit const Rule kMultipleModesRule{
    .id = "topology/multiple-modes",
    .summary = "A pod set has more than one of the required, preferred and unconstrained annotations.",
    .explanation =
        "Kueue refuses a pod set that names two modes, whatever their values: even an unconstrained "
        "annotation that says `false` counts.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
         kueue.x-k8s.io/podset-required-topology: example.com/block
-        kueue.x-k8s.io/podset-preferred-topology: example.com/rack
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_multiple_modes,
};

}  // namespace usher::validators
