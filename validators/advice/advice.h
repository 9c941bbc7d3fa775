#pragma once

#include <span>
#include <vector>

#include "validators/subject.h"

namespace usher::validators {

// Leaves each finding with up to three remedies that were tried and do no harm, best first, and with a hint drawn from
// them. `later` are the findings that are set aside: they are not told, and no remedy is to blame for them.
void advise(const Subject& subject, const Request& request, std::vector<Finding>& findings,
            std::span<const Finding> later);

}  // namespace usher::validators
