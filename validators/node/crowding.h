#pragma once

#include "validators/subject.h"

namespace usher::validators {

// How many pods of one set its nodes hold at the same time.
struct Crowding {
  std::int64_t held = 0;
  std::int64_t rivals = 0;  // pods of other sets that the anti-affinity counts with these
                            // What keeps the number below what the nodes' size allows, if anything does.
  const Value* field = nullptr;
  std::string cause;
};

// Counts no further than `enough`.
Crowding find_crowding(const Subject& subject, const PodSet& pods, const NodeFit& fit, std::int64_t enough);

}  // namespace usher::validators
