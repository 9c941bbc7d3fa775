#pragma once

#include <string_view>
#include <vector>

#include "model/workload.h"
#include "validators/judge.h"

namespace usher::validators {

// For each pod set of `now`, the same pod set in `before`, or null.
std::vector<const model::PodSet*> earlier_pod_sets(const model::Workload& now, const model::Workload& before);

bool names_another_queue(const model::Workload& now, const model::Workload& before, const model::Policy& policy);
// The full path that usher recorded for `before`, unless `now` names another queue.
std::string_view standing_queue(const model::Workload& now, const model::Workload& before, const model::Policy& policy);

// An update answers only for what it brings. Errors that the object had already become warnings; old warnings go.
void forgive_old_findings(Judgement& judgement, const Subject& now, const model::Workload& before,
                          const Request& request);

}  // namespace usher::validators
