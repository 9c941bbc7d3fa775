#pragma once

#include "diagnostic/decision.h"
#include "validators/subject.h"

namespace usher::validators {

// Fills in the decision's patch and notices. `before` is null unless the request is an update.
void plan_patch(const Subject& subject, const Workload* before, const Request& request, Decision& decision);

}  // namespace usher::validators
