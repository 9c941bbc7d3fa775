#pragma once

#include <span>
#include <string>

#include "diagnostic/finding.h"

namespace usher::validators {

// Whether a reader sees three changes at most. The same line in several places is one.
bool is_few_changes(std::span<const Remedy> changes);
// The changes as one sentence, which says where each line goes unless that is the finding's own field.
std::string sentence_for(std::span<const Remedy> changes, const Finding& finding);

}  // namespace usher::validators
