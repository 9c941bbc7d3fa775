#pragma once

#include <string_view>

// The label and annotation keys that rules read.
namespace usher::keys {

inline constexpr std::string_view kQueue = "usher.internal/queue";
inline constexpr std::string_view kQueuePath = "usher.internal/queue-path";
inline constexpr std::string_view kLabelExpression = "usher.internal/node-label-expression";
inline constexpr std::string_view kPartition = "usher.internal/partition";
inline constexpr std::string_view kIgnore = "usher.internal/ignore";
inline constexpr std::string_view kHelp = "usher.internal/help";
inline constexpr std::string_view kPatched = "usher.internal/patched";

inline constexpr std::string_view kKueueQueue = "kueue.x-k8s.io/queue-name";
inline constexpr std::string_view kRequiredTopology = "kueue.x-k8s.io/podset-required-topology";
inline constexpr std::string_view kPreferredTopology = "kueue.x-k8s.io/podset-preferred-topology";
inline constexpr std::string_view kUnconstrainedTopology = "kueue.x-k8s.io/podset-unconstrained-topology";
inline constexpr std::string_view kSliceTopology = "kueue.x-k8s.io/podset-slice-required-topology";
inline constexpr std::string_view kSliceSize = "kueue.x-k8s.io/podset-slice-size";
inline constexpr std::string_view kSliceConstraints = "kueue.x-k8s.io/podset-slice-required-topology-constraints";
inline constexpr std::string_view kPodSetGroup = "kueue.x-k8s.io/podset-group-name";
inline constexpr std::string_view kPodGroupName = "kueue.x-k8s.io/pod-group-name";
inline constexpr std::string_view kPodGroupCount = "kueue.x-k8s.io/pod-group-total-count";
inline constexpr std::string_view kMinParallelism = "kueue.x-k8s.io/job-min-parallelism";
inline constexpr std::string_view kCompletionsEqualParallelism = "kueue.x-k8s.io/job-completions-equal-parallelism";
inline constexpr std::string_view kMaxExecTime = "kueue.x-k8s.io/max-exec-time-seconds";
inline constexpr std::string_view kElasticJob = "kueue.x-k8s.io/elastic-job";
inline constexpr std::string_view kPrebuiltWorkload = "kueue.x-k8s.io/prebuilt-workload-name";

inline constexpr std::string_view kExclusiveTopology = "alpha.jobset.sigs.k8s.io/exclusive-topology";
inline constexpr std::string_view kYuniKornQueue = "yunikorn.apache.org/queue";
inline constexpr std::string_view kYuniKornEnabled = "yunikorn.apache.org/namespace.enableYuniKorn";
inline constexpr std::string_view kVolcanoQueue = "scheduling.volcano.sh/queue-name";
inline constexpr std::string_view kVolcanoPodGroup = "scheduling.k8s.io/group-name";
inline constexpr std::string_view kVolcanoQueueLabel = "volcano.sh/queue-name";
inline constexpr std::string_view kGkeNodePool = "cloud.google.com/gke-nodepool";
inline constexpr std::string_view kComputeClass = "cloud.google.com/compute-class";
inline constexpr std::string_view kTpuAccelerator = "cloud.google.com/gke-tpu-accelerator";
inline constexpr std::string_view kTpuTopology = "cloud.google.com/gke-tpu-topology";
inline constexpr std::string_view kNamespaceName = "kubernetes.io/metadata.name";
inline constexpr std::string_view kHostname = "kubernetes.io/hostname";
inline constexpr std::string_view kLastApplied = "kubectl.kubernetes.io/last-applied-configuration";

}  // namespace usher::keys
