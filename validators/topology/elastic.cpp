#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_elastic(const Subject& subject, Report& report) {
  if (!is_queued_as_a_job(subject.workload)) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const Value* level = subject.topology_request(pods).level();
    if (level == nullptr || queued_metadata(subject.workload).annotations[keys::kElasticJob].text() != "true") continue;
    report.error(*level, fmt::format("an elastic Job cannot have {}", level->key()),
                 fmt::format("remove {}, or write in this annotation's place\n{}", keys::kElasticJob,
                             entry_line(keys::kUnconstrainedTopology, "true")));
    report.remedy("write in its place " + entry_line(keys::kUnconstrainedTopology, "true"))
        .remove(*level)
        .set({*level->parent(), keys::kUnconstrainedTopology}, "true");
  }
}

}  // namespace

extern constinit const Rule kElasticRule{
    .id = "topology/elastic",
    .summary = "An elastic Job has a required or preferred level.",
    .explanation = "Kueue resizes an elastic Job while it runs, and places such a Job only in unconstrained mode.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
   annotations: {kueue.x-k8s.io/elastic-job: "true"}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-required-topology: example.com/rack
+        kueue.x-k8s.io/podset-unconstrained-topology: "true"
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_elastic,
};

}  // namespace usher::validators
