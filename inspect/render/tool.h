#pragma once

#include <string>
#include <vector>

namespace usher::inspect::render {

// Runs a program from PATH, with no shell and no input. Throws std::runtime_error if it is missing or fails, with what
// it wrote to standard error.
std::string output_of(std::vector<std::string> command);

}  // namespace usher::inspect::render
