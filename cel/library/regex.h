#pragma once

#include <memory>
#include <string_view>

#include "cel/evaluation.h"

namespace usher::cel {

// A value of Kind::kPattern that lives as long as `owner`, or an error.
Val compile_pattern(std::string_view text, std::shared_ptr<const void>& owner, Evaluation& evaluation);

}  // namespace usher::cel
