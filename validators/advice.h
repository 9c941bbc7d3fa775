#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "validators/judge.h"

namespace usher::validators {

// Tries each finding's remedies on a copy of the object, adds those that name another queue, keeps the best three that
// work, and writes the hints. The search is bounded by steps, more tightly in the webhook.
void advise(const Subject& subject, std::vector<Finding>& findings, std::span<const Finding> later);

}  // namespace usher::validators
