#include <set>

#include "validators/label/partitions.h"
#include "validators/rule_kit.h"
#include "workload/adapters/adapter.h"

namespace usher::validators {
namespace {

void report_inaccessible(const Placement& placement, std::string_view label, const Value& field, Report& report) {
  const std::vector<std::string>& accessible = placement.queue->accessible_labels;
  const std::string hint = accessible.empty()
                               ? "it may use no label: remove this one, or name another queue"
                               : fmt::format("write one of: {}; or name another queue", list_of(views_of(accessible)));
  report.error(field, fmt::format("queue {} may not use the label {}", printable(placement.path), quote(label)), hint)
      .offender = fmt::format("{} {}", placement.path, label);
  for (const std::string& allowed : std::span(accessible).first(std::min<std::size_t>(accessible.size(), 3))) {
    if (field.is_string()) report.write(field, allowed);
  }
  if (accessible.empty()) report.remove(field);
}

// A pod set leaves out the requirements that a parameter makes unknown, but they may still choose a label.
std::vector<NodeRequirement> requirements_as_written(const PodSet& pods, Parameters parameters) {
  if (parameters.empty()) return {};
  PodSet as_written;
  add_scheduling(as_written, *pods.spec);
  std::vector<NodeRequirement> all = std::move(as_written.selector);
  for (const AffinityTerm& term : as_written.affinity) {
    if (pods.affinity.empty()) all.insert(all.end(), term.requirements.begin(), term.requirements.end());
  }
  return all;
}

void check_not_accessible(const Subject& subject, Report& report) {
  std::set<std::pair<const Value*, std::string_view>> reported;
  for (const PodSet& pods : subject.workload.pod_sets) {
    const Placement* placement = subject.policy_queue(pods);
    if (placement == nullptr) continue;
    const auto check_label = [&](std::string_view label, const Value& field) {
      if (!may_use_label(*placement->queue, label) && reported.emplace(&field, label).second) {
        report_inaccessible(*placement, label, field, report);
      }
    };
    const LabelRequest& request = subject.label_request(pods);
    for (const std::string_view label : request.expression.labels) check_label(label, *request.expression.field);
    for (const std::vector<RequestedLabel>& requested_labels : request.alternatives) {
      for (const RequestedLabel& requested : requested_labels) check_label(requested.label, *requested.field);
    }
    const Parameters parameters = subject.workload.kind->parameters;
    for (const NodeRequirement& written : requirements_as_written(pods, parameters)) {
      if (written.op != Operator::kIn || !is_partition_key(written.key, subject.policy)) continue;
      for (const Value& value : (*written.field)["values"].items()) check_label(value.text(), *written.field);
      if (written.field->is_string()) check_label(written.field->text(), *written.field);
    }
  }
}

}  // namespace

extern constinit const Rule kNotAccessibleRule{
    .id = "label/not-accessible",
    .needs = Needs::kPolicy,
    .guards_access = true,
    .summary = "The queue may not use that label.",
    .explanation =
        "Each queue of the policy has `accessibleLabels`, its own or inherited. Every label that a pod set "
        "names must be among them, in a choice too.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: score
   labels: {usher.internal/queue: serving}
 spec:
   nodeSelector:
-    usher.internal/partition: gpu
+    usher.internal/partition: highmem
)"},
    .check = check_not_accessible,
};

}  // namespace usher::validators
