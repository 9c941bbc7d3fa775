#pragma once

#include <span>
#include <string>

#include "diagnostic/finding.h"

namespace usher::validators {

// How many changes a reader sees: the same line in several places is one.
std::size_t count_changes(std::span<const Remedy> changes);
// The changes as one sentence, which says where each line goes unless that is the finding's own field.
std::string sentence_for(std::span<const Remedy> changes, const Finding& finding);

}  // namespace usher::validators
