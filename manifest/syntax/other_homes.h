#pragma once

#include <optional>

#include "manifest/repair/plan.h"

namespace usher::manifest {

// For an unknown field whose key is at `offset`: a map one level up or down that would take it, other than the one
// into which `edits` put it. The author may have written the field there, far from where indenting would bring it.
std::optional<FieldPath> other_home(const Source& source, std::size_t offset, const Edits& edits);

// Whether an entry of a map such as `nodeSelector` would be a field one level up, as "hostNetwork: true" would.
bool is_field_one_level_up(const Value& entry);

}  // namespace usher::manifest
