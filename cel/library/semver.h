#pragma once

#include <string_view>

#include "cel/val.h"

namespace usher::cel {

// semver(text): a semver that points into `text`, or an error.
Val make_semver(std::string_view text);
// -1, 0 or 1, for the texts of two semvers.
int compare_semvers(std::string_view left, std::string_view right);

}  // namespace usher::cel
