#include "validators/pod/containers.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The class whose values a pod gets: the one that it names, or else the cluster's default. Nothing if that is not
// known.
std::optional<PriorityClass> priority_class_of(const Subject& subject, std::string_view name) {
  const Known<PriorityClass> classes = subject.known<PriorityClass>();
  if (!name.empty()) {
    const PriorityClass* named = classes.find(name);
    return named != nullptr && named->value ? std::optional(*named) : std::nullopt;
  }
  if (!classes || !subject.cluster.live) return std::nullopt;
  for (const auto& [unused, one] : classes.all()) {
    if (!one->value) return std::nullopt;
    if (one->is_default) return *one;
  }
  return PriorityClass{.value = 0};
}

void check_priority_class(const Subject& subject, const PodSet& pods, Report& report) {
  const Value& policy = pods.setting("preemptionPolicy");
  const Value& priority = pods.setting("priority");
  if (!policy.is_set() && !priority.is_set()) return;
  const std::string_view name = pods.setting("priorityClassName").string();
  // An operator may give the pods a class that the template does not name.
  if (name.empty() && subject.workload.owner_of(pods).kind->validation == ValidatedWhen::kWithThePod &&
      !subject.workload.kind->is_pod())
    return;
  const std::optional<PriorityClass> given = priority_class_of(subject, name);
  if (!given) return;
  const auto refuse = [&](const Value& field, const std::string& value) {
    report
        .error(field, fmt::format("{} is {}, but {} {}, so each pod is refused", field.key(), printable(field.text()),
                                  name.empty() ? "a pod without a PriorityClass gets"
                                               : fmt::format("the PriorityClass {} has", quote(name)),
                                  value))
        .rests_on = {subject.name_of<PriorityClass>(name)};
    report.remove(field);
  };
  const std::string_view other = given->never_preempts ? "PreemptLowerPriority" : "Never";
  if (policy.text() == other) refuse(policy, given->never_preempts ? "Never" : "PreemptLowerPriority");
  if (!name.empty() && priority.integer() && priority.integer() != given->value)
    refuse(priority, std::to_string(*given->value));
}

void check_runtime_class(const Subject& subject, const PodSet& pods, Report& report) {
  const RuntimeClass* runtime = subject.runtime_class(pods);
  if (runtime == nullptr) return;
  const std::string_view name = pods.setting("runtimeClassName").text();
  for (const auto& [key, value] : runtime->node_selector) {
    const Value& entry = pods.node_selector[key];
    if (!entry.is_string() || entry.text() == value) continue;
    report
        .error(entry, fmt::format("the pods select {}={}, but the RuntimeClass {} selects {}, so each pod is refused",
                                  printable(key), printable(entry.text()), quote(name), quote(value)))
        .rests_on = {subject.name_of<RuntimeClass>(name)};
    report.write(entry, value);
  }
}

void check_class_conflict(const Subject& subject, Report& report) {
  if (subject.cluster.tables.empty()) return;
  for_each_pod_to_admit(subject, [&](const PodSet& pods) {
    check_priority_class(subject, pods, report);
    check_runtime_class(subject, pods, report);
  });
}

}  // namespace

extern constinit const Rule kClassConflictRule{
    .id = "pod/class-conflict",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .summary = "The pods contradict their PriorityClass or RuntimeClass.",
    .explanation =
        "The API server fills in a pod's `priority` and `preemptionPolicy` from its class, and adds a RuntimeClass's "
        "selector. It refuses a pod that states another value.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   priorityClassName: high
-  preemptionPolicy: Never
+  preemptionPolicy: PreemptLowerPriority
)",
                .cluster = R"(
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
)"},
    .check = check_class_conflict,
};

}  // namespace usher::validators
