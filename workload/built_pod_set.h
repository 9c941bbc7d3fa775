#pragma once

#include "workload/adapters/adapter.h"
#include "workload/pod_builder.h"

namespace usher {

// Adds the pod set that `recipe` makes of `role`, without its name and count. False if it makes none.
bool add_built_pod_set(const Description& description, PodBuilder& builder, const Recipe& recipe, const Value& role,
                       std::string_view name);

}  // namespace usher
