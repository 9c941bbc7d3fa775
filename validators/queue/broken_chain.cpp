#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_broken_chain(const Subject& subject, Report& report) {
  const KueueChain& chain = subject.kueue();
  if (chain.cluster_queue != nullptr && !chain.cluster_queue->inactive_because.empty()) {
    report
        .warning(queue_label_path(subject.workload),
                 fmt::format("the ClusterQueue {} behind queue {} admits nothing for now: {}",
                             quote(chain.local_queue->cluster_queue), quote(chain.name),
                             printable(chain.cluster_queue->inactive_because)))
        .offender = chain.name;
    report.remedy("tell the queue's owner").needs_administrator();
  }
  for (const auto& [missing, flavor] : chain.missing) {
    if (missing.collection == &LocalQueue::kCollection) continue;
    std::string way = "the ClusterQueue " + quote(chain.local_queue->cluster_queue);
    if (missing.collection == &ResourceFlavor::kCollection) {
      way += " lists the ResourceFlavor " + quote(missing.name);
    } else if (missing.collection == &Topology::kCollection) {
      way += fmt::format(" lists the flavor {}, which names the Topology {}", quote(flavor), quote(missing.name));
    } else {
      way.insert(0, "it points at ");
    }
    blame_absence(
        report.error(queue_label_path(subject.workload),
                     fmt::format("queue {} admits nothing: {}, which does not exist", quote(chain.name), way)),
        missing);
    report
        .remedy(
            fmt::format("ask an administrator to apply the {} {} first", missing.collection->kind, quote(missing.name)))
        .needs_administrator();
  }
}

}  // namespace

extern constinit const Rule kBrokenChainRule{
    .id = "queue/broken-chain",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .rules_out_queue = true,
    .rests_on_kueue = true,
    .summary = "The way from LocalQueue to ClusterQueue, ResourceFlavor and Topology has a missing link.",
    .explanation =
        "One missing flavor or Topology stops the whole ClusterQueue, even for work that would not use it. So does a "
        "missing or inactive AdmissionCheck, or a cycle of cohorts; those are warnings.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    kueue.x-k8s.io/queue-name: retired
+    kueue.x-k8s.io/queue-name: cpu
)"},
    .check = check_broken_chain,
};

}  // namespace usher::validators
