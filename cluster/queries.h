#pragma once

#include "cluster/collections.h"
#include "cluster/source.h"
#include "kube/config.h"
#include "kube/list.h"

namespace usher::cluster {

// How to reach the cluster that the options and the environment name. Throws kube::Error.
kube::Config connection_config(const SourceOptions& options);

// What to ask that cluster for. A ConfigMap is asked for by name, so that RBAC can grant that one alone.
kube::Query query_for(const Collection& collection, const SourceOptions& options);

}  // namespace usher::cluster
