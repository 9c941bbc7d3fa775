#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_with_pin(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const LabelRequest& request = subject.label_request(pods);
    if (request.pin == nullptr) continue;
    const auto labelled = std::ranges::find(request.alternatives, false, &std::vector<RequestedLabel>::empty);
    if (labelled == request.alternatives.end()) continue;

    const Value& pin = *request.pin;
    // The scheduler writes nodeName when it binds a pod.
    const bool is_stored = subject.door == Door::kStored || subject.workload.object->at("status.conditions").size() > 0;
    if (pin.key() == "nodeName" && subject.workload.kind->is_pod() && is_stored) continue;
    const std::string pinned_by =
        pin.is_object() ? "its affinity for " + quote(pin["key"].text()) : entry_line(pin.key(), pin.text());
    report.warning(pin,
                   fmt::format("{} asks for the label {} and is also pinned by {}; it never runs if the two disagree",
                               name_pods(subject.workload, pods), quote(labelled->front().label), pinned_by),
                   "remove the pin to run on any node with the label, or remove the label");
    report.remove(pin);
  }
}

}  // namespace

extern constinit const Rule kWithPinRule{
    .id = "label/with-pin",
    .severity = Severity::kWarning,
    .summary = "A label comes with a pin to one node or rack.",
    .explanation =
        "A label means any node of a pool. Beside `nodeName`, or a selector on the hostname or on one of the "
        "policy's topology levels, it either adds nothing or rules the pinned nodes out.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: debug}
 spec:
-  nodeName: gpu-a1-0
   nodeSelector: {usher.internal/partition: gpu}
)"},
    .check = check_with_pin,
};

}  // namespace usher::validators
