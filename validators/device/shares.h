#pragma once

#include "validators/subject.h"

// Reads the parts of GPUs that pods ask HAMi or KAI for into a Demand.
namespace usher::validators {

inline constexpr std::string_view kHamiMemory = "nvidia.com/gpumem";
inline constexpr std::string_view kHamiPercentage = "nvidia.com/gpumem-percentage";
inline constexpr std::string_view kHamiCores = "nvidia.com/gpucores";
inline constexpr std::string_view kKaiFraction = "gpu-fraction";
inline constexpr std::string_view kKaiMemory = "gpu-memory";
inline constexpr std::string_view kKaiDevices = "gpu-fraction-num-devices";
inline constexpr std::string_view kKaiNodePool = "kai.scheduler/node-pool";

// HAMi's webhook gives its scheduler each pod that names no other, so a template shows nothing of it.
bool goes_to_hami(const Subject& subject, const PodSet& pods);
bool goes_to_kai(const Subject& subject, const PodSet& pods);

// Nothing unless the text is a number above 0 and below 1.
std::optional<double> parse_fraction(std::string_view text);

// The label by which the pods go to the scheduler of one of KAI's node pools. Absent unless nodes have that key.
const Value& kai_node_pool(const Subject& subject, const PodSet& pods);

// Fills in `demand.devices`, and takes what it stands for out of `demand.requests`. The nodes must be known.
void read_devices(const Subject& subject, const PodSet& pods, PodSetDemand& demand);

}  // namespace usher::validators
