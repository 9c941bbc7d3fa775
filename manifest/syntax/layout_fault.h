#pragma once

#include <optional>

#include "manifest/issue.h"
#include "manifest/syntax/diagnose.h"

namespace usher::manifest {

// Damage that still parses: a lost line or dash, or lines at the wrong depth. The rules see only its effects, so this
// looks for the one small edit of the text that explains their findings.
//
// Returns the finding to give in their place, and the edit. Where the rules' own repairs are the best reading, it
// returns nothing; where those would leave a result that the schema refuses, it takes them out of `issues`.
struct LayoutFault {
  Issue issue;
  Diagnosis diagnosis;
};
std::optional<LayoutFault> find_layout_fault(const Source& source, std::vector<Issue>& issues, Budget& budget);

}  // namespace usher::manifest
