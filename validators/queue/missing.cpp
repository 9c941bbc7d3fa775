#include <ranges>

#include "validators/queue/queue_findings.h"
#include "validators/queue/tree/hints.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

constexpr std::size_t kMostOffered = 8;

void check_missing_queue(const Subject& subject, Report& report) {
  report_placements(subject, Placement::Outcome::kMissing, report);
  const Policy::Queues& queues = subject.policy.queues;
  const Kind& kind = *subject.workload.kind;
  if (!queues.required || !kind.needs_queue() || !subject.placements().empty() || subject.kueue().is_named()) return;
  if (!queues.required_kinds.empty() && !contains(queues.required_kinds, kind.name)) return;
  // Kueue names the default LocalQueue on the Jobs and pods that it sees, not on a CronJob or DaemonSet above them.
  if (subject.kueue().default_exists && kind.queue_site != QueueSite::kObject) return;
  const Metadata& metadata = subject.workload.metadata;
  // A name of the wrong type has a finding of its own.
  const auto is_mistyped = [](const Value& name) { return name.is_set() && !name.is_string(); };
  if (is_mistyped(metadata.labels[queues.key]) || is_mistyped(metadata.annotations[queues.key])) return;

  const bool has_tree = queues.tree != nullptr;
  const std::string_view key = has_tree ? std::string_view(queues.key) : keys::kKueueQueue;
  const FieldPath labels =
      (has_tree ? metadata : queued_metadata(subject.workload)).labels.path(*subject.workload.object);
  report.error(labels, "this cluster requires a queue, and none is named or placed");
  std::vector<std::string> names;
  if (has_tree) {
    const trees::Question question{.key = key, .user = subject.user, .namespace_name = subject.workload.namespace_name};
    names = trees::leaves_hint(queues.tree->root(), question).queues;
  } else {
    for (const auto& entry : subject.known<LocalQueue>().all() | std::views::take(kMostOffered))
      names.emplace_back(entry.first);
    std::ranges::sort(names);
  }
  for (const std::string& name : names) report.remedy("write " + entry_line(key, name)).set(labels.child(key), name);
  report.remedy(fmt::format("name a queue in the label {}; `usher queues` lists them", key));
}

}  // namespace

extern constinit const Rule kMissingQueueRule{
    .id = "queue/missing",
    .needs = Needs::kPolicy,
    .stops_at = Stage::kQueue,
    .guards_access = true,
    .depends_on_queue = true,
    .summary = "A queue is required, and none is named or placed.",
    .explanation =
        "With `queues.required`, each workload must name a queue, of the policy or of Kueue, or be given one "
        "by a placement rule. YuniKorn likewise rejects a pod that none of its rules places.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   labels:
+    usher.internal/queue: research
)",
                .policy = R"(
queues:
  required: true
  tree: [{name: research}]
)"},
    .check = check_missing_queue,
};

}  // namespace usher::validators
