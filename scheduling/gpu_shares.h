#pragma once

#include "scheduling/device_demand.h"
#include "scheduling/pods_per_node.h"
#include "view/node_index.h"

// Parts of GPUs, as HAMi and KAI hand them out.
namespace usher::scheduling {

inline constexpr std::string_view kGpu = "nvidia.com/gpu";

PodsPerNode fit_gpu_shares(const NodeIndex& index, const DeviceDemand& demand);

// The most that any of the nodes has to share.
struct LargestGpus {
  std::int64_t count = 0;
  std::int64_t memory = 0;  // MiB, of one
};
LargestGpus largest_gpus(const NodeIndex& index, const NodeSet& nodes, DeviceDemand::SharedBy shared_by);

}  // namespace usher::scheduling
