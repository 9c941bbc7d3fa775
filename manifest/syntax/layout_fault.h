#pragma once

#include <optional>

#include "manifest/placed_finding.h"
#include "manifest/syntax/diagnose.h"

namespace usher::manifest {

// Damage that still parses: a lost line or dash, or lines at the wrong depth. The rules see only its effects, so this
// looks for the one small edit of the text that explains their findings.
//
// Returns the finding to give in their place, and the edit. Where the rules' own repairs are the best reading, it
// returns nothing; where those would leave a result that the schema refuses, it takes them out of `findings`.
struct LayoutFault {
  PlacedFinding placed;
  Correction correction;
};
std::optional<LayoutFault> find_layout_fault(const Source& source, std::vector<PlacedFinding>& findings,
                                             Budget& budget);

}  // namespace usher::manifest
