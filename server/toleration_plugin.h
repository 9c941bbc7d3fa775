#pragma once

#include <optional>

#include "base/value.h"

namespace usher::server {

// What a new Pod shows of the admission plugin ExtendedResourceToleration, once the API server has been through its
// plugins: whether it ran. Nothing if it is no Pod, requests no device, or its author may have written the toleration.
std::optional<bool> plugin_shown_by(const Value& pod);

}  // namespace usher::server
