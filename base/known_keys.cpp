#include "base/known_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

#include "base/keys.h"
#include "base/text.h"

namespace usher {
namespace {

using enum KnownKey::Sort;
using Place = KnownKey::Place;

// Rows with only a key are known so that they are not taken for typos of their neighbours.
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

// A letter has the same bit in both cases. Otherwise only characters that are invalid in keys collide.
constexpr auto kCharacterBits = [] {
  std::array<std::uint64_t, 256> bits{};
  for (unsigned code = 0; code < bits.size(); ++code)
    bits[code] = std::uint64_t{1} << (code % 32 + (code >= 'A' ? 32 : 0));
  return bits;
}();

// A bit set of the characters in `text`.
constexpr std::uint64_t characters_in(std::string_view text) {
  return std::transform_reduce(text.begin(), text.end(), std::uint64_t{0}, std::bit_or(),
                               [](char c) { return kCharacterBits[static_cast<unsigned char>(c)]; });
}

struct IndexedKey {
  const KnownKey* known;
  std::uint64_t characters;
};

// Each key of a workload is looked up, and few known keys have any one length.
constexpr auto kByLength = [] {
  std::array<IndexedKey, kKnownKeys.size()> index{};
  std::ranges::transform(kKnownKeys, index.begin(),
                         [](const KnownKey& known) { return IndexedKey{&known, characters_in(known.key)}; });
  std::ranges::sort(index, {}, [](const IndexedKey& entry) { return entry.known->key.size(); });
  return index;
}();

// By length: how many keys are shorter.
constexpr auto kShorter = [] {
  std::array<std::size_t, kByLength.back().known->key.size() + 2> shorter{};
  for (const KnownKey& known : kKnownKeys) {
    for (std::size_t length = known.key.size() + 1; length < shorter.size(); ++length) ++shorter[length];
  }
  return shorter;
}();

std::span<const IndexedKey> keys_of_lengths(std::size_t least, std::size_t most) {
  const auto first_of = [](std::size_t length) {
    return kByLength.begin() + kShorter[std::min(length, kShorter.size() - 1)];
  };
  return {first_of(least), first_of(most + 1)};
}

}  // namespace

std::span<const KnownKey> known_keys() { return kKnownKeys; }

const KnownKey* find_known_key(std::string_view key) {
  for (const IndexedKey& entry : keys_of_lengths(key.size(), key.size())) {
    if (entry.known->key == key) return entry.known;
  }
  return nullptr;
}

std::vector<const KnownKey*> known_keys_like(std::string_view key) {
  std::vector<const KnownKey*> alike;
  const std::uint64_t own = characters_in(key);
  const std::size_t shortest = key.size() - std::min(key.size(), kMostEditsInTypo);
  for (const auto& [known, theirs] : keys_of_lengths(shortest, key.size() + kMostEditsInTypo)) {
    // An edit takes one character away at most, and brings one.
    if (std::cmp_less_equal(std::popcount(own ^ theirs), 2 * kMostEditsInTypo)) alike.push_back(known);
  }
  std::ranges::sort(alike);
  return alike;
}

std::span<const std::string_view> known_node_labels() { return kNodeLabels; }

}  // namespace usher
