#pragma once

#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

// Entries that stand level with their map instead of under it, and whole maps one level off.
void report_strays(const Subject& subject, Report& report);

}  // namespace usher::validators
