#pragma once

#include <vector>

#include "diagnostic/finding.h"
#include "validators/subject.h"

namespace usher::validators {

// Drops the findings that may be gone once the template is filled in, or the patch is merged.
void drop_findings_on_unknown_text(const Subject& subject, std::vector<Finding>& findings);

}  // namespace usher::validators
