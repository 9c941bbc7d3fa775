#pragma once

#include <optional>
#include <string_view>
#include <utility>

#include "base/field_path.h"
#include "document/tree.h"

namespace usher::manifest {

// For a path that goes on inside a string of YAML, such as Argo's podSpecPatch: where in `text` that field begins and
// ends. Nothing for any other path, or if the string's lines are not those of the file.
std::optional<std::pair<std::size_t, std::size_t>> find_inside_string(std::string_view text, const document::Tree& tree,
                                                                      const Value& object, const FieldPath& path,
                                                                      bool at_key);

}  // namespace usher::manifest
