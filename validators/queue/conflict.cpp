#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {

extern constinit const Rule kConflictRule{
    .id = "queue/conflict",
    .guards_access = true,
    .summary = "Two keys that are both read name different queues.",
    .explanation =
        "The queue may be a label or an annotation, and a scheduler may read another key on the pod template. "
        "Where they disagree, usher does not guess which was meant.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
     usher.internal/queue: serving
-  annotations:
-    usher.internal/queue: vision
)"},
    .check = [](const Subject& subject,
                Report& report) { report_placements(subject, Placement::Outcome::kConflict, report); },
};

}  // namespace usher::validators
