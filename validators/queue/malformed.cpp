#include "base/names.h"
#include "base/nearest_valid.h"
#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_malformed(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kMalformed, report);
  const Value* label = subject.kueue().label;
  if (label == nullptr || !label->is_string() || !subject.kueue().name.empty()) return;
  report.error(
      *label,
      fmt::format("no LocalQueue can be named {}: it {}", quote(label->text()), dns_subdomain_error(label->text())),
      "write the name of a LocalQueue in this namespace, such as\n" +
          entry_line(label->key(), nearest_object_name(label->text())));
  report.write(*label, nearest_object_name(label->text()));
}

}  // namespace

extern constinit const Rule kMalformedRule{
    .id = "queue/malformed",
    .depends_on_queue = true,
    .summary = "A queue's name or path has an empty segment, a stray dot or space, or a bad character.",
    .explanation =
        "A path is names joined by single dots. The name of a Kueue LocalQueue is a lower-case DNS subdomain, "
        "which is narrower than what a label may hold.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
-    usher.internal/queue: research..vision
+    usher.internal/queue: research.vision
)"},
    .check = check_malformed,
};

}  // namespace usher::validators
