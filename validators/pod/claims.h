#pragma once

#include "validators/subject.h"
#include "workload/report.h"

namespace usher::validators {

// Reports the claims of the pods, and the templates for such claims, that do not exist or can never bind.
void check_claims(const Subject& subject, const PodSet& pods, Report& report);

}  // namespace usher::validators
