#pragma once

#include <string>

#include "cel/val.h"

namespace usher::cel {

// The canonical text of an IP address or a CIDR.
std::string address_text(Val address);

}  // namespace usher::cel
