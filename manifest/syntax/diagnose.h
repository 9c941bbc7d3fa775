#pragma once

#include <cstddef>
#include <string>

#include "manifest/budget.h"
#include "manifest/repair/plan.h"

namespace usher::manifest {

enum class Trust {
  kStandIn,      // the edits only let reading go on
  kPlaceholder,  // the same, and they change one value and nothing else
  kGuess,        // they are worth showing
  kSure,         // they have one evident meaning
};

// The edits that get past a syntax fault, with the text that is wrong and the words that explain it.
struct Correction {
  std::string message;
  std::string hint;
  std::size_t begin = 0;
  std::size_t end = 0;
  Edits edits;  // none where there is no going on
  Trust trust = Trust::kSure;
};

// For the fault on the source's tape. It proposes every edit that could undo a known kind of damage, parses each, and
// takes the one that reads furthest and looks most like a Kubernetes object.
Correction diagnose(const Source& source, bool may_be_json, Budget& budget);

}  // namespace usher::manifest
