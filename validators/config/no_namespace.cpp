#include "validators/config/config.h"
#include "validators/rule_kit.h"
#include "workload/kueue_treatment.h"

namespace usher::validators {
namespace {

void check_selector(const Subject& subject, Report& report) {
  const auto selector = ClusterQueue::read(*subject.workload.object).namespace_selector;
  const FieldPath path = FieldPath().child("spec").child("namespaceSelector");
  if (!selector) {
    report.warning(path, "without a namespaceSelector, a ClusterQueue takes work from no namespace",
                   "write namespaceSelector: {} to take all");
    return;
  }
  // Files seldom list all namespaces.
  const auto namespaces = subject.cluster.get<Namespace>();
  if (selector->empty() || !subject.cluster.live || !subject.cluster.table(Namespace::kCollection).known_everywhere)
    return;
  const auto is_selected = [&](std::string_view name) {
    return selects_namespace(*selector, name, subject.cluster) != false;
  };
  if (std::ranges::any_of(namespaces.names(), is_selected)) return;
  report.warning(path, fmt::format("no namespace matches the namespaceSelector ({})", describe(selector->front())),
                 "label the namespaces that may use the queue, or change the selector");
}

void check_no_namespace(const Subject& subject, Report& report) {
  if (is_a<ClusterQueue>(subject)) return check_selector(subject, report);
  const Value& name = subject.workload.object->at("spec.clusterQueue");
  const ClusterQueue* queue = subject.cluster.get<ClusterQueue>().find(name.text());
  if (!is_a<LocalQueue>(subject) || queue == nullptr) return;
  const auto& selector = queue->namespace_selector;
  if (selector && selects_namespace(*selector, subject.workload.namespace_name, subject.cluster) != false) return;
  report.error(name,
               fmt::format("the ClusterQueue {} does not take work from namespace {}", quote(name.text()),
                           quote(subject.workload.namespace_name)),
               "name another ClusterQueue, or make its namespaceSelector match this namespace");
}

}  // namespace

extern constinit const Rule kNoNamespaceRule{
    .id = "config/no-namespace",
    .judges = Judges::kConfig,
    .needs_whole_object = true,
    .summary = "A ClusterQueue selects no namespace, or not that of a LocalQueue that names it.",
    .explanation =
        "A ClusterQueue without a `namespaceSelector` takes nothing, and `{}` takes all. A queue that no namespace "
        "can use yet gets a warning.",
    .example = {.diff = R"(
 apiVersion: kueue.x-k8s.io/v1beta2
 kind: LocalQueue
 metadata: {name: experiments}
 spec:
-  clusterQueue: closed
+  clusterQueue: shared
)",
                .cluster = R"(
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shared}
spec: {namespaceSelector: {}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: closed}
)"},
    .check = check_no_namespace,
};

}  // namespace usher::validators
