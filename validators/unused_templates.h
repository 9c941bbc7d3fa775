#pragma once

#include <vector>

#include "diagnostic/finding.h"
#include "workload/workload.h"

namespace usher::validators {

// For rules about what the API server refuses in a Job or a pod. It never sees a template of which the operator makes
// nothing, such as that of a job with `replicas: 0`, so a fault in there stops nothing and becomes a warning.
void soften_in_unused_templates(const Workload& workload, std::vector<Finding>& findings);

}  // namespace usher::validators
