#include "validators/node/tolerations.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

std::string objection_text(const FlavorOption& option) {
  const std::string flavor = quote(option.flavor->name);
  if (option.taint != nullptr) return fmt::format("{} has the taint {}", flavor, describe(*option.taint));
  if (option.requirement == nullptr) return flavor + " has no Topology";
  const std::string& key = option.requirement->key;
  return fmt::format("{} is for {}={}, and the pods need {}", flavor, printable(key),
                     printable(*label_value(option.flavor->flavor->node_labels, key)), describe(*option.requirement));
}

// Each requirement that a flavor is held against was written in the object.
const Value& field_of(const Requirement& requirement) {
  return *static_cast<const NodeRequirement&>(requirement).field;
}

void report_no_flavor(const Subject& subject, const FlavorSlot& slot, Report& report) {
  constexpr std::size_t kMostNamed = 3;
  std::string objections;
  for (std::size_t i = 0; i < std::min(slot.options.size(), kMostNamed); ++i) {
    objections += (i == 0 ? "" : "; ") + objection_text(slot.options[i]);
  }
  if (slot.options.size() > kMostNamed)
    objections += fmt::format("; and so on for {} more", slot.options.size() - kMostNamed);

  // A flavor that lacks only a toleration is the one that the selectors were aiming at.
  auto blamed = std::ranges::find(slot.options, Objection::kTaint, &FlavorOption::objection);
  if (blamed == slot.options.end())
    blamed = std::ranges::find(slot.options, Objection::kSelector, &FlavorOption::objection);
  const PodSet& pods = subject.pod_set(*blamed->pods);
  Finding& finding =
      report.error(blamed->taint != nullptr ? *pods.pod_template : field_of(*blamed->requirement),
                   fmt::format("{} fits none of the node types (flavors) of queue {}: {}",
                               name_pods(subject.workload, pods), quote(subject.kueue().name), objections));
  finding.offender = finding.cause = fmt::format("{} {}", subject.kueue().name, objections);
  for (const FlavorOption& option : slot.options) {
    if (option.taint != nullptr) advise_toleration(subject.pod_set(*option.pods), *option.taint, report);
  }
  for (const FlavorOption& option : slot.options) {
    if (option.requirement == nullptr) continue;
    const Value& field = field_of(*option.requirement);
    const std::string_view offered = *label_value(option.flavor->flavor->node_labels, option.requirement->key);
    if (field.is_string()) {
      report.write(field, offered);
    } else {
      report.remedy(fmt::format("let the affinity for {} take {}", quote(option.requirement->key), quote(offered)))
          .set({field, "operator"}, "In")
          .set_json({field, "values"}, '[' + json_string(offered) + ']');
    }
  }
  report.remedy("ask an administrator for a queue with a flavor for these nodes").needs_administrator();
}

void check_no_matching_flavor(const Subject& subject, Report& report) {
  for (const FlavorSlot& slot : subject.flavor_options().slots) {
    if (slot.obstacle() == FlavorSlot::Obstacle::kNodes) report_no_flavor(subject, slot, report);
  }
}

}  // namespace

extern constinit const Rule kNoMatchingFlavorRule{
    .id = "queue/no-matching-flavor",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .rests_on_kueue = true,
    .summary = "The selectors or tolerations rule out each of the queue's flavors.",
    .explanation =
        "A flavor takes a pod set only if the pod's selectors agree with the flavor's `nodeLabels`, and the pod "
        "or the flavor itself tolerates the flavor's `nodeTaints`.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: cpu}
 spec:
   parallelism: 2
   template:
     spec:
       containers:
         - resources: {requests: {cpu: 4}}
       nodeSelector:
-        usher.internal/partition: gpu
+        usher.internal/partition: highmem
)"},
    .check = check_no_matching_flavor,
};

}  // namespace usher::validators
