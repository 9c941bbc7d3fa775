#pragma once

#include "diagnostic/decision.h"
#include "validators/request.h"
#include "workload/workload.h"

namespace usher::validators {

// Judges each object that the workload's controller will create as if it were sent by itself, and adds the outcome to
// the workload's decision. `before` is null unless the request is an update.
void judge_submitted(const Workload& workload, const Workload* before, const Request& request, const Context& context,
                     Decision& decision);

}  // namespace usher::validators
