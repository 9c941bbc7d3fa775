#pragma once

#include <memory>

#include "cluster/source.h"
#include "validators/house/dry_runs.h"

namespace usher::inspect::live {

// Submits pods to the cluster as dry runs, with the user's rights, and each distinct one once.
// Standard error gets one line for each reason why it cannot, and one for each set of things that the cluster adds.
std::shared_ptr<const validators::DryRunner> make_dry_runner(const cluster::SourceOptions& options);

}  // namespace usher::inspect::live
