#pragma once

#include <string_view>

#include "base/value.h"

namespace usher::cluster {

// Whether the CRD of this name, such as jobsets.jobset.x-k8s.io, defines a built-in kind that usher judges.
bool defines_judged_kind(std::string_view name);

// Adds a CRD's `spec` to `root`, with each OpenAPI schema turned into names and types.
void add_definition_spec(Document& out, Value& root, const Value& definition);

}  // namespace usher::cluster
