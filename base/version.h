#pragma once

#include <string_view>

namespace usher {

std::string_view version();

}  // namespace usher
