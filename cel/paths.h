#pragma once

#include <string_view>
#include <vector>

#include "cel/program.h"

namespace usher::cel {

// The keys from a variable to something in it. An empty one stands for any item, or for a key that is computed.
using Path = std::vector<std::string_view>;

// What a program may read of the variable in this place, each path once, in the order of the text. It sees through
// cel.bind and loops: device.attributes["a.com"].model gives {"attributes", "a.com", "model"}.
// The keys point into the program.
std::vector<Path> paths_read(const Program& program, std::size_t variable);

}  // namespace usher::cel
