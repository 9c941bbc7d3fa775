#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {

extern constinit const Rule kRedirectedRule{
    .id = "queue/redirected",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .rules_out_queue = true,
    .summary = "The scheduler will put the work into another queue than the one that it names.",
    .explanation =
        "When YuniKorn cannot use the queue that a pod names, it goes on to its next placement rule. A typo in "
        "the name is then not refused: the pod runs elsewhere, on another share.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    yunikorn.apache.org/queue: root.vison
+    yunikorn.apache.org/queue: root.vision
 spec: {schedulerName: yunikorn}
)",
                .cluster = R"(
partitions:
  - name: default
    placementrules: [{name: provided}]
    queues:
      - name: root
        submitacl: "*"
        queues: [{name: vision}, {name: default}]
)"},
    .check = [](const Subject& subject,
                Report& report) { report_placements(subject, Placement::Outcome::kRedirected, report); },
};

}  // namespace usher::validators
