#pragma once

#include "base/value.h"
#include "cluster/collections.h"

namespace usher::cluster {

// The part of an object that rules depend on. Records are read from it, changes are told by it and snapshots hold it,
// so the three cannot disagree. Kueue's ConfigMap becomes the Configuration inside it, and YuniKorn's is unzipped.
// Throws std::runtime_error for a ConfigMap whose content cannot be read.
Document cut_down(const Collection& collection, const Value& object);

}  // namespace usher::cluster
