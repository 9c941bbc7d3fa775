#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {

extern constinit const Rule kAmbiguousRule{
    .id = "queue/ambiguous",
    .needs = Needs::kPolicyOrCluster,
    .stops_at = Stage::kQueue,
    .summary = "Several queues have this bare name.",
    .explanation =
        "A bare name means the child of root with that name, or else the one queue in the tree that has it. The "
        "message lists the full paths to choose from.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: batch
+    usher.internal/queue: research.batch
)"},
    .check = [](const Subject& subject,
                Report& report) { report_placements(subject, Placement::Outcome::kAmbiguous, report); },
};

}  // namespace usher::validators
