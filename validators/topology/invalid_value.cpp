#include "base/names.h"
#include "validators/rule_kit.h"
#include "validators/topology/levels.h"

namespace usher::validators {
namespace {

void check_level_name(const Subject& subject, std::string_view level, const Value& field, Report& report) {
  const std::string_view cause = label_key_error(level);
  if (cause.empty() || !field.is_string()) return;
  const std::vector<std::string_view> known = reachable_levels(subject);
  report.error(field, fmt::format("the topology level {} is no node label key: it {}", quote(level), cause),
               known.empty() ? "write the key of one node label, such as: kubernetes.io/hostname"
                             : "write one of: " + list_of(known));
  for (const std::string_view candidate : known) {
    if (field.text() == level) report.write(field, candidate);
  }
}

void check_unconstrained(const TopologyRequest& request, Report& report) {
  if (request.unconstrained == nullptr || !request.unconstrained->is_string()) return;
  const Value& field = *request.unconstrained;
  const std::optional<bool> flag = parse_flag(field.text());
  if (!flag) {
    report.error(field,
                 fmt::format("{} is {}, which Kueue does not read as a boolean", field.key(), quote(field.text())),
                 "to let the pods spread freely, write\n" + entry_line(field.key(), "true"));
    report.write(field, "true");
  } else if (!*flag && request.level() == nullptr && request.slice_level == nullptr && request.constraints == nullptr) {
    report.error(field,
                 fmt::format("{} is false, which still asks for topology but names no level, so no flavor takes it",
                             field.key()),
                 "remove the annotation, or write\n" + entry_line(field.key(), "true"));
    report.write(field, "true");
    report.remove(field);
  }
}

void check_invalid_topology_value(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const TopologyRequest& request = subject.topology_request(pods);
    if (request.sound) continue;
    for (const Value* field : {request.required, request.preferred, request.slice_level}) {
      if (field != nullptr) check_level_name(subject, field->text(), *field, report);
    }
    check_unconstrained(request, report);
    if (const Value* size = request.slice_size; size != nullptr && size->is_string() && !parse_size(size->text())) {
      report.error(*size, fmt::format("{} is {}, and must be a whole number from 1", size->key(), quote(size->text())),
                   "write the number of pods in one slice, as in\n" +
                       entry_line(size->key(), std::to_string(natural_slice(pods))));
      report.write(*size, std::to_string(natural_slice(pods)));
    }
    if (request.constraints == nullptr) continue;
    for (const SliceLayer& layer : request.layers) {
      check_level_name(subject, layer.level, *request.constraints, report);
      if (layer.size) continue;
      report.error(*request.constraints,
                   fmt::format("the slice layer {} needs a size, a whole number from 1", quote(layer.level)),
                   fmt::format(R"(write it as {{"topology": {}, "size": 1}})", quote(layer.level)));
    }
  }
}

}  // namespace

extern constinit const Rule kInvalidTopologyValueRule{
    .id = "topology/invalid-value",
    .summary = "A level is no label key, a size no positive integer, or a flag no boolean.",
    .explanation =
        "Kueue refuses all three. It accepts an unconstrained annotation that says `false`, but without "
        "slices no flavor ever takes such a pod set, so that is an error too.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 2
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-unconstrained-topology: "yes"
+        kueue.x-k8s.io/podset-unconstrained-topology: "true"
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_invalid_topology_value,
};

}  // namespace usher::validators
