#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_no_queue(const Subject& subject, Report& report) {
  if (subject.kueue().is_named() || subject.kueue().default_exists) return;
  const auto& pod_sets = subject.workload.pod_sets;
  const auto asking = std::ranges::find_if(
      pod_sets, [&](const PodSet& pods) { return subject.topology_request(pods).asked() != nullptr; });
  // A queue's name in the wrong place has a finding of its own.
  const auto mentions_queue = [](const Metadata* metadata) {
    return metadata->labels.has(keys::kKueueQueue) || metadata->annotations.has(keys::kKueueQueue);
  };
  if (asking == pod_sets.end() || std::ranges::any_of(subject.all_metadata(), mentions_queue)) return;
  report.warning(*subject.topology_request(*asking).asked(),
                 "topology is requested, but no Kueue queue is named, so nothing acts on the request",
                 fmt::format("name a queue in the label {} under {}; `usher queues` lists them", keys::kKueueQueue,
                             queued_metadata(subject.workload).labels.path(*subject.workload.object).text()));
}

}  // namespace

extern constinit const Rule kNoQueueRule{
    .id = "topology/no-queue",
    .severity = Severity::kWarning,
    .stops_at = Stage::kNone,
    .depends_on_queue = true,
    .summary = "Topology is requested, but no Kueue queue is named.",
    .explanation =
        "Only Kueue reads the topology annotations, and only for work in one of its queues. The rule is "
        "silent where the namespace is known to have a LocalQueue named `default`.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
+  labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
         kueue.x-k8s.io/podset-required-topology: example.com/rack
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_no_queue,
};

}  // namespace usher::validators
