#include "validators/node/misfit.h"
#include "validators/node/nearest_pool.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_no_node(const Subject& subject, Report& report) {
  if (!subject.judges_nodes()) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const std::optional<NodeFit>& fit = subject.fitting().node_fit(subject.demand(pods));
    if (!fit || fit->has_node() || fit->lacks_devices()) continue;
    const std::size_t before = report.findings().size();
    report_without_node(subject, pods, *fit, report, [&] { report_misfit(subject, pods, *fit, report); });
    if (report.findings().size() == before || fit->flavors.empty()) continue;
    const KueueFlavor& first = *fit->flavors.front();
    for (const KueueFlavor& other : subject.kueue().flavors) {
      if (other.group == first.group) advise_flavor_instead(subject, pods, other, first, report);
    }
  }
}

}  // namespace

extern constinit const Rule kNoNodeRule{
    .id = "node/no-node",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .depends_on_queue = true,
    .summary = "No node could take one of the pods, even if it were empty, and no pool could make one.",
    .explanation =
        "One node has to meet the selectors, tolerations, volumes and topology keys, and be large enough for the "
        "requests as the scheduler adds them up. Under Kueue it must also belong to the flavor that the pods get on an "
        "idle cluster, since Kueue admits work to a flavor without a Topology without a look at its nodes.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - resources: {limits: {nvidia.com/gpu: 16}}
+    - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_no_node,
};

}  // namespace usher::validators
