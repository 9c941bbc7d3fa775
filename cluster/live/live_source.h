#pragma once

#include <memory>

#include "cluster/live/timing.h"
#include "cluster/source.h"
#include "kube/config.h"

namespace usher::cluster {

// Watches each collection on a thread of its own, which sleeps until the API server has news. A collection whose CRD is
// not installed has neither a thread nor a connection.
std::unique_ptr<Source> watch_cluster(kube::Config config, const SourceOptions& options, Timing timing = {});

}  // namespace usher::cluster
