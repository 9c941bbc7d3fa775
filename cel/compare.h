#pragma once

#include "cel/evaluation.h"

namespace usher::cel {

double as_real(Val number);

// A bool, or unknown. It is an error to compare a value of one of Kubernetes' own types with another type.
Val equal(Val left, Val right, Evaluation& evaluation);
// The int -1, 0 or 1, or an error if the two have no order.
Val order(Val left, Val right);
// Whether one of the items equals `wanted`: a bool, or unknown.
Val is_among(Val wanted, std::span<const Val> items, Evaluation& evaluation);

}  // namespace usher::cel
