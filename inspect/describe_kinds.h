#pragma once

#include <span>
#include <string>

namespace usher::inspect {

// A policy's `kinds`, with an item for each kind in the files that is not built in and holds pod specs.
// Throws std::runtime_error for a file that cannot be read, and if there is no such kind.
std::string describe_kinds(std::span<const std::string> files);

}  // namespace usher::inspect
