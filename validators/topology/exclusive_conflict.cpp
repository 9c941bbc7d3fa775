#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_exclusive_conflict(const Subject& subject, Report& report) {
  const Workload& workload = subject.workload;
  const Value& for_all = workload.metadata.annotations[keys::kExclusiveTopology];
  for (const PodSet& pods : workload.pod_sets) {
    const Value* asked = subject.topology_request(pods).asked();
    const Value* exclusive = &for_all;
    for (const Metadata* metadata : {&pods.metadata, &pods.job_metadata}) {
      if (metadata->annotations.has(keys::kExclusiveTopology))
        exclusive = &metadata->annotations[keys::kExclusiveTopology];
    }
    // Only a JobSet makes Jobs of a template and gives them defaults.
    if (asked == nullptr || !exclusive->is_set() || !pods.restart_policy_has_default) continue;
    report.warning(*asked,
                   fmt::format("{} is placed both by Kueue and by JobSet's {}, which may choose different nodes",
                               name_pods(workload, pods), keys::kExclusiveTopology),
                   fmt::format("remove one of them; to have Kueue keep each Job within a domain, write\n{}\n{}",
                               entry_line(keys::kSliceTopology, exclusive->text()),
                               entry_line(keys::kSliceSize, std::to_string(pods.pods_per_replica))));
    report.remove(*exclusive);
  }
}

}  // namespace

extern constinit const Rule kExclusiveConflictRule{
    .id = "topology/exclusive-conflict",
    .severity = Severity::kWarning,
    .summary = "JobSet's exclusive placement is combined with Kueue's topology request.",
    .explanation =
        "Kueue assigns each pod a domain, while JobSet wants a domain of its own for each Job. Where they "
        "disagree, pods stay Pending.",
    .example = {R"(
 apiVersion: jobset.x-k8s.io/v1alpha2
 kind: JobSet
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
-  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/rack}
 spec:
   replicatedJobs:
     - name: workers
       template:
         spec:
           template:
             metadata:
               annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
             spec:
               containers:
                 - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_exclusive_conflict,
};

}  // namespace usher::validators
