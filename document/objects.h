#pragma once

#include <functional>
#include <string_view>

#include "base/value.h"

namespace usher::document {

// Calls `visit` for each object of a YAML or JSON text, with each List unpacked. A node lives for that call only.
// Throws std::runtime_error, with "file:line:column: cause", for text that kubectl would refuse, or read only in part.
void for_each_object(std::string_view text, std::string_view file, const std::function<void(const Value&)>& visit);

}  // namespace usher::document
