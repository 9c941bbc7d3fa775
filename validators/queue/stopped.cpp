#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_stopped(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kStopped, report);
  const KueueChain& chain = subject.kueue();
  const bool local_holds = chain.local_queue != nullptr && chain.local_queue->on_hold;
  const auto warn = [&](std::string message, std::string remedy) {
    Finding& finding = report.warning(queue_label_path(subject.workload), std::move(message));
    finding.offender = chain.name;
    finding.rests_on = objects_behind(chain, subject.workload.namespace_name);
    report.remedy(std::move(remedy)).needs_administrator();
  };
  if (!local_holds && chain.cluster_queue != nullptr && chain.cluster_queue->has_no_quota_at_all()) {
    warn(fmt::format("all the quota of queue {} is 0, so the workload waits until that is raised", quote(chain.name)),
         "ask the queue's owner when it opens again");
    return;
  }
  if (!local_holds && (chain.cluster_queue == nullptr || !chain.cluster_queue->on_hold)) return;
  const std::string held = local_holds ? "LocalQueue " + quote(chain.name)
                                       : fmt::format("ClusterQueue {} behind queue {}",
                                                     quote(chain.local_queue->cluster_queue), quote(chain.name));
  warn(fmt::format("the {} is on hold, so the workload waits until that is lifted", held),
       "ask the queue's owner to set stopPolicy: None");
}

}  // namespace

extern constinit const Rule kStoppedRule{
    .id = "queue/stopped",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .guards_access = true,
    .depends_on_queue = true,
    .rules_out_queue = true,
    .summary = "The queue is stopped, closed or on hold.",
    .explanation =
        "A queue that the policy has stopped, or one under it, takes no work. A Kueue queue on hold takes it "
        "and starts it later, so that is a warning. So is a queue whose quota is all 0, which is another way "
        "to pause one.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: legacy.reports
+    usher.internal/queue: prod.batch
)"},
    .check = check_stopped,
};

}  // namespace usher::validators
