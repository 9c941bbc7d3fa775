#pragma once

#include "cel/program.h"

namespace usher::validators {

// Whether the API server's type checker would take a selector of devices.
bool has_right_types(const cel::Program& selector);

}  // namespace usher::validators
