#include "model/known_keys.h"

#include <algorithm>
#include <array>
#include <vector>

#include "model/keys.h"
#include "model/text.h"

namespace usher::model {
namespace {

using enum KnownKey::Sort;
using Place = KnownKey::Place;

// Rows with only a key are known so that they are not taken for slips of their neighbours.
constexpr auto kKnownKeys = std::to_array<KnownKey>({
    {keys::kQueue, kEither, Place::kObject, "usher", true},
    {keys::kLabelExpression, kAnnotation, Place::kObjectOrPod, "usher", true},
    {keys::kIgnore, kAnnotation, Place::kObject, "usher", true},
    {keys::kQueuePath},
    {keys::kPatched},
    {keys::kPartition},
    {keys::kLastApplied},

    {keys::kKueueQueue, kLabel, Place::kQueuedObject, "Kueue", true},
    {"kueue.x-k8s.io/priority-class", kLabel, Place::kQueuedObject, "Kueue", true},
    {keys::kMaxExecTime, kLabel, Place::kQueuedObject, "Kueue", true},
    {keys::kMinParallelism, kAnnotation, Place::kQueuedObject, "Kueue", true},
    {keys::kCompletionsEqualParallelism, kAnnotation, Place::kQueuedObject, "Kueue", true},
    {keys::kElasticJob, kAnnotation, Place::kQueuedObject, "Kueue", true},
    {keys::kRequiredTopology, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kPreferredTopology, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kUnconstrainedTopology, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kSliceTopology, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kSliceSize, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kSliceConstraints, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kPodSetGroup, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kPodGroupName, kEither, Place::kPod, "Kueue", true},
    {keys::kPodGroupCount, kAnnotation, Place::kPod, "Kueue", true},
    {keys::kPrebuiltWorkload},
    {"kueue.x-k8s.io/admission-gated-by"},
    {"kueue.x-k8s.io/cluster-queue-name"},
    {"kueue.x-k8s.io/local-queue-name"},
    {"kueue.x-k8s.io/managed"},
    {"kueue.x-k8s.io/manager"},
    {"kueue.x-k8s.io/pod-group-fast-admission"},
    {"kueue.x-k8s.io/pod-group-pod-index"},
    {"kueue.x-k8s.io/pod-group-pod-index-label"},
    {"kueue.x-k8s.io/pod-group-serving"},
    {"kueue.x-k8s.io/pod-index-offset"},
    {"kueue.x-k8s.io/retriable-in-group"},

    {keys::kExclusiveTopology, kAnnotation, Place::kAnywhere, "JobSet", true},
    {"alpha.jobset.sigs.k8s.io/node-selector", kAnnotation, Place::kAnywhere, "JobSet", true},
    {"leaderworkerset.sigs.k8s.io/exclusive-topology", kAnnotation, Place::kAnywhere, "LeaderWorkerSet"},
    {"leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology", kAnnotation, Place::kAnywhere, "LeaderWorkerSet"},

    {keys::kYuniKornQueue, kEither, Place::kPod, "YuniKorn"},
    {"yunikorn.apache.org/app-id", kEither, Place::kPod, "YuniKorn"},
    {"yunikorn.apache.org/task-groups", kAnnotation, Place::kPod, "YuniKorn"},
    {"yunikorn.apache.org/task-group-name", kAnnotation, Place::kPod, "YuniKorn"},
    {keys::kVolcanoQueue, kAnnotation, Place::kPod, "Volcano"},
    {"scheduling.k8s.io/group-name", kAnnotation, Place::kPod, "Volcano"},
    {keys::kVolcanoQueueLabel},

    {"networking.gke.io/interfaces", kAnnotation, Place::kPod, "GKE"},
    {"networking.gke.io/default-interface", kAnnotation, Place::kPod, "GKE"},
    {"cloud.google.com/gke-tpu-slice-topology", kAnnotation, Place::kPod, "GKE"},
    {"gke-gcsfuse/volumes", kAnnotation, Place::kPod, "GKE"},
    {"k8s.v1.cni.cncf.io/networks", kAnnotation, Place::kPod, "Multus"},
    {"cluster-autoscaler.kubernetes.io/safe-to-evict", kAnnotation, Place::kPod, "the cluster autoscaler"},
    {"sidecar.istio.io/inject", kEither, Place::kPod, "Istio"},
    {"prometheus.io/scrape", kAnnotation, Place::kPod, "Prometheus"},
    {"prometheus.io/port", kAnnotation, Place::kPod, "Prometheus"},
    {"prometheus.io/path", kAnnotation, Place::kPod, "Prometheus"},
    {"prometheus.io/scheme", kAnnotation, Place::kPod, "Prometheus"},
    {"ad.datadoghq.com/tags", kAnnotation, Place::kPod, "Datadog"},
});

// Each key of a workload is looked up, and few known keys have any one length.
const std::vector<std::vector<const KnownKey*>>& known_keys_by_length() {
  static const auto index = [] {
    std::vector<std::vector<const KnownKey*>> by_length;
    for (const KnownKey& known : kKnownKeys) {
      by_length.resize(std::max(by_length.size(), known.key.size() + 1));
      by_length[known.key.size()].push_back(&known);
    }
    return by_length;
  }();
  return index;
}

constexpr auto kNodeLabels = std::to_array<std::string_view>({
    keys::kHostname,
    keys::kPartition,
    "kubernetes.io/arch",
    "kubernetes.io/os",
    "node.kubernetes.io/instance-type",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
    "cloud.google.com/gke-accelerator",
    "cloud.google.com/gke-nodepool",
    "cloud.google.com/gke-tpu-accelerator",
    "cloud.google.com/gke-tpu-topology",
    "eks.amazonaws.com/nodegroup",
    "karpenter.sh/capacity-type",
    "karpenter.sh/nodepool",
    "kubernetes.azure.com/agentpool",
    "nvidia.com/gpu.product",
});

}  // namespace

std::span<const KnownKey> known_keys() { return kKnownKeys; }

const KnownKey* find_known_key(std::string_view key) {
  const auto& by_length = known_keys_by_length();
  if (key.size() >= by_length.size()) return nullptr;
  for (const KnownKey* known : by_length[key.size()]) {
    if (same_text(known->key, key)) return known;
  }
  return nullptr;
}

std::span<const std::string_view> known_node_labels() { return kNodeLabels; }

}  // namespace usher::model
