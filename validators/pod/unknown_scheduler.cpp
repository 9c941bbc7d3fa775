#include "validators/rule_kit.h"
#include "view/custom_resource_definition.h"

namespace usher::validators {
namespace {

constexpr auto kSchedulers =
    std::to_array<std::string_view>({"default-scheduler", "volcano", "yunikorn", "kai-scheduler", "runai-scheduler",
                                     "koord-scheduler", "scheduler-plugins-scheduler"});

// A cluster may run a scheduler of any name, such as volcano-2 or k8s-scheduler, so only a slip of the hand counts.
std::string_view scheduler_meant_by(std::string_view name) {
  if (contains(kSchedulers, name)) return {};
  if (name == "default") return kSchedulers.front();
  const std::string plain = lower(name);
  for (const std::string_view known : kSchedulers) {
    const bool is_variant = plain.size() > known.size() && plain.starts_with(known);
    const std::size_t most_edits = known.size() > 15 ? 2 : 1;
    if (!is_variant && plain.starts_with(known.substr(0, 2)) && edit_distance(plain, known, most_edits) <= most_edits)
      return known;
  }
  return {};
}

void check_unknown_scheduler(const Subject& subject, Report& report) {
  constexpr std::string_view kVolcanoDefinition = "podgroups.scheduling.volcano.sh";
  for (const PodSet& pods : subject.workload.pod_sets) {
    const Value& name = pods.setting("schedulerName");
    if (name.string().empty() || pods.count == 0 || subject.policy.queues.yunikorn_takes_all_pods ||
        !subject.workload.owner_of(pods).scheduler.empty()) {
      continue;
    }
    if (const std::string_view meant = scheduler_meant_by(name.text()); !meant.empty()) {
      report.warning(name, fmt::format("{} looks like a typo for {}, and no scheduler takes a pod that names another",
                                       quote(name.text()), meant));
      report.write(name, meant);
    } else if (name.text() == "volcano" && subject.known<CustomResourceDefinition>().lacks(kVolcanoDefinition) &&
               subject.runs_here()) {
      report.warning(name, "the cluster has none of Volcano's CRDs, so no scheduler takes these pods",
                     "ask an administrator to install Volcano, or remove schedulerName");
    }
  }
}

}  // namespace

extern constinit const Rule kUnknownSchedulerRule{
    .id = "pod/unknown-scheduler",
    .severity = Severity::kWarning,
    .stops_at = Stage::kQueue,
    .summary = "The `schedulerName` is a typo for a well-known one, or names a Volcano that is not installed.",
    .explanation =
        "Pods that name a scheduler which does not run stay Pending, without any event. Any other name passes.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
-  schedulerName: default-schedular
+  schedulerName: default-scheduler
)"},
    .check = check_unknown_scheduler,
};

}  // namespace usher::validators
