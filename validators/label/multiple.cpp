#include <set>

#include "validators/label/partitions.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

std::string name_label(const RequestedLabel& requested) {
  const bool from_expression = requested.field->key() == keys::kLabelExpression;
  return fmt::format("{} ({})", quote(requested.label),
                     from_expression ? "its label expression" : printable(requested.key));
}

void report_two_labels(const Subject& subject, const PodSet& pods, const RequestedLabel& one,
                       const RequestedLabel& other, bool certain, Report& report) {
  const std::string message =
      fmt::format("{} asks for two labels, {} and {}; {}", name_pods(subject.workload, pods), name_label(one),
                  name_label(other), certain ? "no node has both" : "that works only if some node has both");
  const std::string hint = fmt::format("keep one of them: remove {} or {}", quote(one.label), quote(other.label));
  report.add(error_if(certain), *other.field, message, hint).offender = fmt::format("{} {}", one.label, other.label);
  report.remove(*other.field);
  report.remove(*one.field);
}

// An ask under another key than the first, where the keys have no label in common.
const RequestedLabel* second_label(const std::vector<RequestedLabel>& requested_labels) {
  if (requested_labels.size() < 2) return nullptr;
  std::set<std::string_view> common;
  for (auto next = requested_labels.begin(); next != requested_labels.end();) {
    const auto first = next;
    std::set<std::string_view> shared;
    for (; next != requested_labels.end() && next->key == first->key; ++next) {
      if (first == requested_labels.begin() || common.contains(next->label)) shared.insert(next->label);
    }
    if (shared.empty()) return &*first;
    common = std::move(shared);
  }
  return nullptr;
}

void check_choice(const Subject& subject, const PodSet& pods, const LabelRequest& request, Report& report) {
  const RequestedLabel* first = nullptr;
  const RequestedLabel* differing = nullptr;
  for (const std::vector<RequestedLabel>& requested_labels : request.alternatives) {
    for (const RequestedLabel& requested : requested_labels) {
      if (first == nullptr) first = &requested;
      if (differing == nullptr && requested.label != first->label) differing = &requested;
    }
  }
  // Pods that each serve by themselves may well span pools.
  if (differing == nullptr || (subject.workload.kind->pods_admitted_alone && !subject.workload.kind->is_pod())) return;
  report.warning(*differing->field,
                 fmt::format("{} takes a choice of labels, {} or {}, so its pods may be split between pools",
                             name_pods(subject.workload, pods), quote(first->label), quote(differing->label)),
                 "if they belong together, select one:\nnodeSelector: {" + entry_line(first->key, first->label) + "}");
  report.write(pods.node_selector.path(*subject.workload.object).child(first->key), first->label);
}

void check_multiple_labels(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const LabelRequest& request = subject.label_request(pods);
    const std::string_view key = first_partition_key(subject.policy);
    const Value& selected = pods.node_selector[key];
    const std::vector<std::string_view>& expressed = request.expression.labels;
    if (selected.is_string() && !expressed.empty() && !contains(expressed, selected.text())) {
      report_two_labels(subject, pods, {key, expressed[0], request.expression.field}, {key, selected.text(), &selected},
                        true, report);
    } else if (!request.alternatives.empty() && std::ranges::all_of(request.alternatives, second_label)) {
      const std::vector<RequestedLabel>& requested_labels = request.alternatives[0];
      const RequestedLabel& other = *second_label(requested_labels);
      const RequestedLabel& one = *std::ranges::find_if(
          requested_labels, [&](const RequestedLabel& requested) { return requested.label != other.label; });
      report_two_labels(subject, pods, one, other, !subject.policy.partition_keys.empty(), report);
    } else {
      check_choice(subject, pods, request, report);
    }
  }
}

}  // namespace

extern constinit const Rule kMultipleLabelsRule{
    .id = "label/multiple",
    .summary = "One pod set asks for more than one label.",
    .explanation =
        "The label expression, the nodeSelector and required affinity must agree on one label. Two of the "
        "policy's partition keys with different values are an error; with only the default keys that is a "
        "warning, since one node may carry both. A choice of labels is a warning.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata:
   name: train
   annotations:
     usher.internal/node-label-expression: gpu
 spec:
   nodeSelector:
-    usher.internal/partition: highmem
+    usher.internal/partition: gpu
)"},
    .check = check_multiple_labels,
};

}  // namespace usher::validators
