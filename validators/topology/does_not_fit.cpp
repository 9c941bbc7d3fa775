#include <fmt/format.h>

#include <numeric>

#include "scheduling/daemon_room.h"
#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"
#include "validators/topology/shortfall.h"

namespace usher::validators {
namespace {

using scheduling::Shortfall;

std::int64_t largest_divisor(std::int64_t of, std::int64_t most) {
  std::int64_t divisor = std::min<std::int64_t>(most, 4096);
  while (of % divisor != 0) --divisor;
  return divisor;
}

// Each layer's size has to divide that of the layer above, so the narrower ones shrink too.
void advise_smaller_layers(const TopologyRequest& request, const Shortfall& shortfall, Report& report) {
  std::vector<std::string> layers;
  std::int64_t above = 0;
  for (const SliceLayer& layer : request.layers) {
    above = std::gcd(above, layer.size.value_or(1));
    if (layer.level == shortfall.level) above = largest_divisor(above, shortfall.most_in_slice);
    layers.push_back(fmt::format(R"({{"topology": {}, "size": {}}})", json_string(layer.level), above));
  }
  const std::string text = fmt::format("[{}]", fmt::join(layers, ", "));
  report.remedy(fmt::format("write {}: '{}'", request.constraints->key(), printable(text)))
      .set(*request.constraints, text);
}

void advise_on_shortfall(const Subject& subject, const PodSet& pods, const Shortfall& shortfall, Report& report) {
  const TopologyRequest& request = subject.topology_request(pods);
  if (!shortfall.wider_level.empty()) report.write(*request.required, shortfall.wider_level);
  if (shortfall.fits_if_spread) {
    report.remedy("let them spread, with " + entry_line(keys::kPreferredTopology, request.required->text()))
        .rename(*request.required, keys::kPreferredTopology);
  }
  if (shortfall.most_in_slice > 0 && request.constraints != nullptr) {
    advise_smaller_layers(request, shortfall, report);
  } else if (shortfall.most_in_slice > 0 && request.slice_size != nullptr) {
    report.write(*request.slice_size, std::to_string(largest_divisor(*pods.least_admitted, shortfall.most_in_slice)));
  }
  advise_fewer_pods(subject, pods, shortfall.most_pods, report);
  // A head or a leader is one pod. If it finds no room beside the others, the largest set has to make some.
  if (const PodSet& largest = *std::ranges::max_element(subject.workload.pod_sets, {}, &PodSet::count);
      shortfall.most_pods <= 1 && shortfall.held >= 0 && largest.count > pods.count)
    advise_fewer_pods(subject, largest, *largest.count - (shortfall.needed - shortfall.held), report);
  NodeSet nodes = subject.fitting().selected_nodes(*shortfall.pods);
  subject.cluster.nodes->keep_labelled(nodes, shortfall.flavor->flavor->node_labels);
  for (const Resource& resource : subject.requests(pods)) {
    advise_smaller_pods(subject, pods, resource.name, largest_request(subject.fitting().supply(), nodes, resource.name),
                        report);
  }
  if (shortfall.held == 0) {
    const scheduling::Tolerations tolerations(subject.fitting().supply(), *shortfall.pods, scheduling::SeenBy::kKueue);
    if (const Taint* taint = tolerations.keep_tolerated(nodes)) {
      advise_toleration(pods, *taint, report);
    }
    for (const NodeRequirement& entry : pods.selector) advise_dropping(*entry.field, report);
    for (const NodeRequirement& entry :
         pods.affinity.empty() ? std::span<const NodeRequirement>() : pods.affinity[0].requirements)
      advise_dropping(*entry.field, report);
  }
  report
      .remedy(
          fmt::format("ask an administrator for more or larger nodes in the flavor {}", quote(shortfall.flavor->name)))
      .needs_administrator();
}

void check_does_not_fit(const Subject& subject, Report& report) {
  if (!subject.judges_nodes() || subject.flavor_options().slots.empty()) return;
  for (const Shortfall& shortfall : topology_shortfalls(subject.fitting())) {
    const PodSet& pods = subject.pod_set(*shortfall.pods);
    const Value* asked = subject.topology_request(pods).asked();
    const std::string cause = describe(subject, shortfall);
    Finding& finding = report.warning(asked != nullptr ? *asked : *pods.pod_template,
                                      fmt::format("{} does not fit today's nodes, even if they are empty: {}",
                                                  name_pods(subject.workload, pods), cause));
    finding.grows_with_request = true;
    finding.cause = cause;
    advise_on_shortfall(subject, pods, shortfall, report);
  }
}

}  // namespace

extern constinit const Rule kDoesNotFitRule{
    .id = "topology/does-not-fit",
    .severity = Severity::kWarning,
    .needs = Needs::kNodes,
    .stops_at = Stage::kNode,
    .depends_on_queue = true,
    .summary = "Even empty, today's nodes could not hold the pod set or a slice at its level.",
    .explanation =
        "Quota is not room: a required level needs one domain that holds every pod, and pods are not split "
        "between nodes. The rule is silent where nodes come on demand or live elsewhere.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
   parallelism: 4
   template:
     metadata:
       annotations:
-        kueue.x-k8s.io/podset-required-topology: example.com/rack
+        kueue.x-k8s.io/podset-required-topology: example.com/block
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_does_not_fit,
};

}  // namespace usher::validators
