#pragma once

#include "cli/files/run.h"

namespace usher::cli {

// The flags, with what they leave open taken from the nearest .usher.yaml in or above the folder of the paths.
// Throws std::runtime_error with the file and the cause.
Flags with_settings(Flags flags);

}  // namespace usher::cli
