#pragma once

#include <vector>

#include "validators/rule.h"
#include "workload/workload.h"

namespace usher::validators {

// Where the rule's finding stops the workload, given the severity that the rule itself chose.
Stage stage_of(const Finding& finding, const Rule& rule);

// Gives each finding the pod set in whose part of the object it stands, unless its rule has named one.
void attribute_to_pod_sets(const Workload& workload, std::vector<Finding>& findings);

// Takes out and returns the findings about pods that would never get so far, since another finding stops them first.
// Findings that are turned off go too, and are not returned.
std::vector<Finding> set_aside_later_stages(const Subject& subject, std::vector<Finding>& findings);

}  // namespace usher::validators
