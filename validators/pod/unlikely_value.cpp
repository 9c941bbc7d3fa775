#include <map>

#include "validators/label/tpu_slice.h"
#include "validators/pod/containers.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_units(const Value& amounts, Report& report) {
  for (const Value& amount : amounts.members()) {
    const std::string_view text = amount.text();
    const bool in_bytes = amount.key() == "memory" || amount.key() == "ephemeral-storage";
    if (in_bytes && text.ends_with('m') && Quantity::parse(text) < Quantity::units(1 << 20) && Quantity::parse(text)) {
      report.warning(amount, fmt::format("{}: {} is in thousandths of a byte", amount.key(), printable(text)));
      report.write(amount, std::string(text.substr(0, text.size() - 1)) + "Mi");
    } else if (amount.key() == "cpu" && text.size() > 1 && text.find_first_of("MGT") != std::string_view::npos &&
               Quantity::parse(text)) {
      report.warning(amount, fmt::format("cpu: {} is millions of cores", printable(text)));
      report.write(amount, std::string(text.substr(0, text.find_first_of("MGT"))) +
                               (text.find('M') != std::string_view::npos ? "m" : ""));
    }
  }
}

// A slice starts only when each of its chips has a pod. Several pod sets, such as a leader's, may share one.
void check_tpu_topology(const Subject& subject, Report& report) {
  constexpr std::string_view kTopology = "cloud.google.com/gke-tpu-topology";
  if (subject.workload.kind->pods_admitted_alone || subject.is_partial) return;
  std::map<std::string_view, std::pair<const Value*, std::int64_t>> requested;
  for (const PodSet& pods : subject.workload.pod_sets) {
    // Pods may take a part of the slice that they select.
    const Value& part = pods.metadata.annotations["cloud.google.com/gke-tpu-slice-topology"];
    const Value& topology = part.is_string() ? part : pods.node_selector[kTopology];
    if (!topology.is_string()) continue;
    const std::int64_t each = amount_of(subject.scheduler_requests(pods), "google.com/tpu").holds(Quantity::units(1));
    if (!pods.count || each > 1024 || (each == 0 && subject.has_placeholders)) return;
    auto& [field, chips] = requested[topology.text()];
    field = &topology;
    chips += each * std::min<std::int64_t>(pods.pods_per_replica > 1 ? pods.pods_per_replica : *pods.count, 1 << 30);
  }
  for (const auto& [topology, request] : requested) {
    const std::int64_t slice = chips_in(topology).value_or(0);
    // A slice of up to 8 chips may be one node, which pods can share.
    if (slice <= 8 || request.second % slice == 0) continue;
    // The rule on hosts says more, where it knows them.
    if (misfits_tpu_hosts(subject, topology)) continue;
    report.warning(
        *request.first,
        fmt::format("the TPU topology {} has {} chips, and the pods that share it request {}", quote(topology), slice,
                    request.second),
        fmt::format("make the number of pods times their google.com/tpu equal {}, or select another topology", slice));
  }
}

void check_unlikely_value(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    for_each_container(*pods.spec, [&](const Value& container) {
      for (const Value& amounts : container["resources"].members()) check_units(amounts, report);
    });
  }
  check_tpu_topology(subject, report);
}

}  // namespace

extern constinit const Rule kUnlikelyValueRule{
    .id = "pod/unlikely-value",
    .severity = Severity::kWarning,
    .summary = "A value is valid, and surely not what was meant.",
    .explanation =
        "`m` is a thousandth, so `memory: 64m` is less than one byte, and `cpu: 500M` is 500 million cores. A TPU "
        "slice of several nodes waits for ever unless the pods request exactly its chips.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
     - name: main
       image: trainer
-      resources: {requests: {memory: 512m}}
+      resources: {requests: {memory: 512Mi}}
)"},
    .check = check_unlikely_value,
};

}  // namespace usher::validators
