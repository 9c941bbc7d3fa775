#include "validators/label/tpu_slice.h"

#include <array>
#include <limits>

#include "base/work_limit.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

constexpr std::string_view kTpu = "google.com/tpu";

// How many chips one host of an accelerator has: in a slice of several hosts, and at most in a slice of one.
struct TpuHost {
  std::string_view accelerator;
  std::int64_t chips = 4;
  std::int64_t most_chips = 4;
};

constexpr auto kTpuHosts = std::to_array<TpuHost>({
    {"tpu-v3-device"},
    {"tpu-v3-slice"},
    {"tpu-v4-lite-device"},
    {"tpu-v4-podslice"},
    {"tpu-v5p-slice"},
    {"tpu-v5-lite-device", 4, 8},
    {"tpu-v5-lite-podslice", 4, 8},
    {"tpu-v6e-slice", 4, 8},
    {"tpu7"},
    {"tpu7x"},
});

std::int64_t chips_requested(const Subject& subject, const PodSet& pods) {
  return amount_of(subject.scheduler_requests(pods), kTpu).holds(Quantity::units(1));
}

// A leader and its workers fill a slice together. Nothing if the number is not known, or the pods need not be a slice.
std::optional<std::int64_t> pods_on_slices(const Subject& subject, const Value& topology) {
  std::int64_t count = 0;
  for (const PodSet& pods : subject.workload.pod_sets) {
    spend_work();
    if (pods.node_selector[keys::kTpuTopology].text() != topology.text() || chips_requested(subject, pods) == 0)
      continue;
    // With an annotation for a part of a slice, or under Kueue's topology, other pods may have the rest.
    if (!pods.count || !pods.runs_together ||
        pods.metadata.annotations.has("cloud.google.com/gke-tpu-slice-topology") ||
        subject.topology_request(pods).asked() != nullptr)
      return std::nullopt;
    count += std::min<std::int64_t>(*pods.count, std::numeric_limits<std::int32_t>::max());
  }
  return count;
}

bool a_node_takes(const Subject& subject, const PodSet& pods) {
  if (!subject.judges_nodes()) return false;
  const std::optional<NodeFit>& fit = subject.fitting().node_fit(subject.demand(pods));
  return fit && !fit->usable.empty();
}

void check_pods_on_slice(const Subject& subject, const PodSet& pods, const Value& topology, Report& report) {
  const auto* host =
      std::ranges::find(kTpuHosts, pods.node_selector[keys::kTpuAccelerator].text(), &TpuHost::accelerator);
  const std::optional<std::int64_t> in_slice = chips_in(topology.text());
  const std::int64_t requested = chips_requested(subject, pods);
  if (host == kTpuHosts.end() || !in_slice || requested == 0 || pods.count == 0) return;
  const std::int64_t on_host = *in_slice <= host->most_chips ? *in_slice : host->chips;
  const bool is_whole_host = requested == on_host || (requested == host->chips && requested < *in_slice) ||
                             (requested == host->most_chips && *in_slice % requested == 0);
  const std::string slice = fmt::format("a {} slice of {}", printable(topology.text()), host->accelerator);
  if (!is_whole_host) {
    if (a_node_takes(subject, pods)) return;
    const std::vector<const Value*> fields = fields_naming(pods, kTpu);
    report.warning(fields.empty() ? topology : *fields.front(),
                   fmt::format("{} requests {} {}, and {} has {} of {} chips, of which a pod takes a whole one",
                               name_one_pod(subject.workload, pods), requested, kTpu, slice,
                               count_of(*in_slice / on_host, "host"), on_host),
                   fmt::format("request {}: {} in {}", kTpu, on_host,
                               *in_slice == on_host ? "one pod" : fmt::format("each of {} pods", *in_slice / on_host)));
    return;
  }
  const std::int64_t hosts = *in_slice / requested;
  const std::optional<std::int64_t> count = pods_on_slices(subject, topology);
  if (hosts < 2 || !count || *count % hosts == 0 || subject.workload.kind->is_pod()) return;
  Finding& finding = report.warning(
      topology,
      fmt::format("{} has {} hosts of {} chips, and needs a pod on each, but the {} has {} for it", slice, hosts,
                  requested, subject.workload.kind->name, count_of(*count, "pod")),
      fmt::format("ask for {} pods for each slice, or select a topology of {} chips", hosts, *count * requested));
  // The pods get their nodes, and then wait for the missing hosts.
  finding.starts_anyway = true;
}

void check_tpu_slice(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const Value& topology = pods.node_selector[keys::kTpuTopology];
    if (topology.is_string()) check_pods_on_slice(subject, pods, topology, report);
  }
}

}  // namespace

std::optional<std::int64_t> chips_in(std::string_view topology) {
  constexpr std::int64_t kLongestSide = 1024;
  const std::vector<std::string_view> sides = split(topology, 'x');
  if (sides.size() < 2 || sides.size() > 3) return std::nullopt;
  std::int64_t chips = 1;
  for (const std::string_view side : sides) {
    const std::int64_t length = parse_integer(side).value_or(0);
    if (length < 1 || length > kLongestSide) return std::nullopt;
    chips *= length;
  }
  return chips;
}

bool misfits_tpu_hosts(const Subject& subject, std::string_view topology) {
  Report report(subject.workload);
  for (const PodSet& pods : subject.workload.pod_sets) {
    spend_work();
    const Value& selected = pods.node_selector[keys::kTpuTopology];
    if (selected.string() == topology) check_pods_on_slice(subject, pods, selected, report);
  }
  return !report.findings().empty();
}

extern constinit const Rule kTpuSliceRule{
    .id = "label/tpu-slice",
    .severity = Severity::kWarning,
    .stops_at = Stage::kNode,
    .summary = "A TPU topology does not match the pods' chips, or their number.",
    .explanation =
        "On GKE the product of `cloud.google.com/gke-tpu-topology` is the chips of a slice. A pod requests all the "
        "chips of one host, and a slice of several hosts needs one pod on each. An accelerator that usher does not "
        "know is not judged.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   completionMode: Indexed
   parallelism: 2
   completions: 2
   template:
     spec:
       nodeSelector:
         cloud.google.com/gke-tpu-accelerator: tpu-v5p-slice
         cloud.google.com/gke-tpu-topology: 2x2x2
       containers:
-        - resources: {limits: {google.com/tpu: 8}}
+        - resources: {limits: {google.com/tpu: 4}}
)",
                "\nnodes: {onDemand: true}\n"},
    .check = check_tpu_slice,
};

}  // namespace usher::validators
