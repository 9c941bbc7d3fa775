#pragma once

#include <optional>
#include <string_view>

#include "manifest/examine.h"

// Faults that keep kubectl, and the rules, from telling what an object is.
namespace usher::manifest {

struct Unrecognised {
  PlacedFinding placed;
  Edits edits;           // after which the object can be judged; none if there is no telling
  bool is_sure = false;  // they are a repair, and no guess
};

std::optional<Unrecognised> find_comment_before_json(std::string_view text);
// A workload whose apiVersion or kind is missing, or any object in which such a key is misspelt.
std::optional<Unrecognised> find_unnamed_type(const Source& source, const Value& object, const Rules& rules);

}  // namespace usher::manifest
