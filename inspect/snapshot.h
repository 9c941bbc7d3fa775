#pragma once

#include <string>
#include <vector>

#include "cluster/reader.h"

namespace usher::inspect {

// What the rules read of a cluster, as a file for --cluster. A collection that the user may not list everywhere is
// listed in `namespace_name`. What could not be read is added to `gaps`.
std::string take_snapshot(cluster::Reader& reader, const std::string& namespace_name, std::vector<cluster::Gap>& gaps);

}  // namespace usher::inspect
