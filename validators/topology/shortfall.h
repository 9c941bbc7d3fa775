#pragma once

#include <string>

#include "scheduling/topology_shortfall.h"
#include "validators/subject.h"

namespace usher::validators {

// Completes "the pods do not fit today's nodes:".
std::string describe(const Subject& subject, const scheduling::Shortfall& shortfall);

}  // namespace usher::validators
