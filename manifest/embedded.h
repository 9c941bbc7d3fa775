#pragma once

#include "manifest/examiner.h"

namespace usher::manifest {

// Checks each workload that a ConfigMap holds as text. A program will fill it in and submit it, so its placeholders are
// unknown values, and it may gain fields. The offsets of the findings are those of `source`. None has a repair.
std::vector<PlacedFinding> check_embedded_workloads(const Source& source, const Value& config_map, const Rules& rules);

}  // namespace usher::manifest
