#pragma once

#include <vector>

#include "diagnostic/finding.h"
#include "workload/workload.h"

namespace usher::validators {

// Rules read a pod that usher has built like any other. This fits one rule's findings to the text that the user wrote.
// `is_about_omissions` says that the rule reports nothing else.
void fit_to_written_text(const Workload& workload, bool is_about_omissions, std::vector<Finding>& findings);

// Drops the findings that may be gone once the kind's controller has filled in its parameters. Those of a rule
// that guards access under this policy stay.
void drop_findings_on_parameters(const Workload& workload, bool guards_access, std::vector<Finding>& findings);

}  // namespace usher::validators
