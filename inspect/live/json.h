#pragma once

#include <span>

#include "cluster/reader.h"
#include "diagnostic/decision.h"
#include "inspect/json.h"

// The parts of `--format json` that `why` and `audit` share. Fields are named as in `usher check`.
namespace usher::inspect::live {

Json json_of(const Decision& decision, const Kind& kind);
// Leaves out CRDs that are not installed.
Json json_of(std::span<const cluster::Gap> gaps);

}  // namespace usher::inspect::live
