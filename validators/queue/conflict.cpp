#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {

namespace {

// /mutate replaces a path that the user wrote, so one that gets this far has missed that call.
void check_written_path(const Subject& subject, Report& report) {
  const Value& written = subject.workload.metadata.annotations[keys::kQueuePath];
  if (subject.door != Door::kValidate || !subject.policy.queues.tree || !written.is_string()) return;
  const auto explains_it = [&](const Placement& placement) {
    return placement.is_recorded || placement.path == written.text() || !placement.message.empty();
  };
  if (std::ranges::any_of(subject.placements(), explains_it)) return;
  report.error(
      written,
      fmt::format("only usher writes {}, and {} is not this workload's queue", written.key(), quote(written.text())),
      fmt::format("remove the annotation; to choose a queue, write the label {}", subject.policy.queues.key));
  report.remove(written);
}

void check_conflict(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kConflict, report);
  check_written_path(subject, report);
}

}  // namespace

extern constinit const Rule kConflictRule{
    .id = "queue/conflict",
    .guards_access = true,
    .summary = "Two keys that are both read name different queues.",
    .explanation =
        "The queue may be a label or an annotation, and a scheduler may read another key on the pod template. "
        "Where they disagree, usher does not guess which was meant. The webhook also refuses a "
        "`usher.internal/queue-path` that usher did not write.",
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
    .check = check_conflict,
};

}  // namespace usher::validators
