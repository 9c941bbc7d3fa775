#pragma once

#include "validators/pod/containers.h"

// How a ResourceQuota counts a pod.
namespace usher::validators {

// False also where that depends on something that usher does not know.
bool quota_covers(const ResourceQuota& quota, const Subject& subject, const PodSet& pods);

// What one pod counts against an entry of a quota's `hard`, such as limits.cpu or requests.nvidia.com/gpu.
Quantity quota_usage(std::string_view entry, const Subject& subject, const PodSet& pods);

// "cpu" for limits.cpu.
std::string_view resource_of_quota(std::string_view entry);

}  // namespace usher::validators
