#pragma once

#include "validators/subject.h"

namespace usher::validators {

// Whether the pods could run in a pool that the policy says grows on demand. Today's nodes then prove nothing.
bool may_get_new_nodes(const Subject& subject, const PodSet& pods);

}  // namespace usher::validators
