#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {

extern constinit const Rule kNotALeafRule{
    .id = "queue/not-a-leaf",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .rules_out_queue = true,
    .summary = "The queue is a parent, and only leaves take work.",
    .explanation =
        "A queue with children, or one that creates them on demand, only divides its share. The message lists "
        "its leaves.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: research
+    usher.internal/queue: research.vision
)"},
    .check = [](const Subject& subject,
                Report& report) { report_placements(subject, Placement::Outcome::kNotALeaf, report); },
};

}  // namespace usher::validators
