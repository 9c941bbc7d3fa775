#pragma once

#include "validators/subject.h"

namespace usher::validators {

// Whether the policy, or an admission check of the queue, says that nodes are made for the whole workload.
bool all_nodes_come_on_demand(const Subject& subject);
// Whether one of the two says so for these pods. Neither says what such nodes are like.
bool may_get_new_nodes(const Subject& subject, const PodSet& pods);

}  // namespace usher::validators
