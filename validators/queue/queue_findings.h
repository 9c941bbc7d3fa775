#pragma once

#include "validators/report.h"
#include "validators/subject.h"

namespace usher::validators {

// Reports each placement in a tree of queues that had this outcome.
void report_placements(const Subject& subject, Placement::Outcome outcome, Report& report);

// Reports a fault that lies in the absence of a cluster object. For the work of a tool that may create the job before
// its queue, that is a warning.
void report_absence(const Subject& subject, const model::ObjectName& missing, model::FieldPath field,
                    std::string message, std::string hint, Report& report);

}  // namespace usher::validators
