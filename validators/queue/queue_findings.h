#pragma once

#include "validators/rule.h"
#include "validators/subject.h"

namespace usher::validators {

// Reports each placement in a tree of queues that had this outcome.
void report_placements(const Subject& subject, Placement::Outcome outcome, Report& report);

// Marks a finding whose only cause is that this cluster object does not exist.
void blame_absence(Finding& finding, ObjectName missing);

}  // namespace usher::validators
