#pragma once

#include "workload/adapters/adapter.h"
#include "workload/pod_builder.h"

namespace usher {

// Adds the pod set that `recipe` makes of `role`, without its name and count. False if it makes none.
bool add_built_pod_set(const Description& description, PodBuilder& builder, const Recipe& recipe, const Value& role,
                       std::string_view name);

// The first map from which the controller would copy `key` into the spec of pods that have a recipe, if any.
const Value& source_of_spec_field(const Workload& workload, const PodSet& pods, std::string_view key);

}  // namespace usher
