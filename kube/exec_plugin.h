#pragma once

#include <stop_token>

#include "kube/config.h"
#include "kube/identity.h"

namespace usher::kube {

// Runs a credential plugin to its end, or kills it after a minute or at a stop. An interactive one gets standard input.
// Throws Error.
Identity run_plugin(const ExecPlugin& plugin, bool has_user, const std::stop_token& stop);

}  // namespace usher::kube
