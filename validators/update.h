#pragma once

#include <string_view>
#include <vector>

#include "validators/judge.h"
#include "workload/workload.h"

namespace usher::validators {

// For each pod set of `now`, the same pod set in `before`, or null.
std::vector<const PodSet*> earlier_pod_sets(const Workload& now, const Workload& before);

bool names_another_queue(const Workload& now, const Workload& before, const Policy& policy);
// The full path that usher recorded for `before`, unless `now` names another queue.
std::string_view standing_queue(const Workload& now, const Workload& before, const Policy& policy);

// An update answers only for what it brings. Errors that the object had already become warnings; old warnings go.
void forgive_old_findings(Judgement& judgement, const Subject& now, const Workload& before, const Request& request);

}  // namespace usher::validators
