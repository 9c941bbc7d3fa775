#pragma once

#include <istream>
#include <ostream>

#include "inspect/settings.h"

namespace usher::inspect::lsp {

// Serves one editor over the Language Server Protocol, until it says "exit" or its input ends. True if it asked for
// "shutdown" before. Throws std::runtime_error for input that is not framed as the protocol has it.
bool serve(const Settings& flags, std::istream& in, std::ostream& out);

}  // namespace usher::inspect::lsp
