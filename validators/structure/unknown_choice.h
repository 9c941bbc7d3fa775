#pragma once

#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

// Reports each string that is none of the few that its field takes.
void report_unknown_choices(const Subject& subject, Report& report);

}  // namespace usher::validators
