#pragma once

#include <optional>
#include <string_view>

#include "manifest/placed_finding.h"

namespace usher::manifest {

// One edit of `text` that makes a remedy of one of its findings, and keeps the comments and the layout around it.
// Nothing if the remedy is only words, or if the edited text would not read as the remedy means it.
std::optional<Edit> edit_for_remedy(std::string_view text, const PlacedFinding& placed, const Remedy& remedy);

}  // namespace usher::manifest
