#pragma once

#include <vector>

#include "validators/subject.h"

namespace usher::validators {

// A remedy for each other LocalQueue of the namespace that might take the workload.
// They are candidates: nothing has been tried.
std::vector<Remedy> other_queues(const Subject& subject);

// The edit that puts the workload into a LocalQueue.
Remedy in_kueue_queue(const Workload& workload, std::string_view name);

}  // namespace usher::validators
