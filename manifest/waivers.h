#pragma once

#include <string_view>
#include <vector>

namespace usher::manifest {

// The rules and families that "# usher: ignore RULE, RULE" waives for the line at `offset`. The comment stands at the
// end of that line, or alone on the line above it.
std::vector<std::string_view> waivers_at(std::string_view text, std::size_t offset);

}  // namespace usher::manifest
