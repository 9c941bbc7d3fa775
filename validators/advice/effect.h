#pragma once

#include <span>
#include <string>

#include "diagnostic/finding.h"
#include "workload/workload.h"

namespace usher::validators {

// What some edits do to the work itself. It is read from the two objects, so it holds whatever a rule says of them.
struct Effect {
  // The author would not want the result, even if it starts.
  bool does_harm = false;
  bool changes_count = false;
  // Empty for the same job. Otherwise such as "a smaller job: 4 pods instead of 8".
  std::string difference;
};

// `stage` is that of the finding that the edits are meant to resolve.
Effect effect_of(std::span<const FieldEdit> edits, const Workload& before, const Workload& after, Stage stage);

}  // namespace usher::validators
