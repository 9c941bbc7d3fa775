#pragma once

#include <thread>
#include <vector>

#include "cluster/live/cache.h"
#include "kube/client.h"

namespace usher::cluster {

// Starts one watch for each ConfigMap of SourceOptions::policy_parameters. One that cannot be read is not in the cache,
// and so is unknown.
std::vector<std::jthread> watch_parameters(kube::Client& client, Cache& cache, const SourceOptions& options,
                                           const Timing& timing);

}  // namespace usher::cluster
