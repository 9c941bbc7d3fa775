#pragma once

#include <string>

#include "validators/subject.h"

namespace usher::validators {

// Whom to ask about a refusal: what the workload's queue says, or else the policy. Printable, and empty if none says.
std::string help_for(const Subject& subject);
// An administrator's text as a refusal shows it.
std::string help_line(std::string_view help);

}  // namespace usher::validators
