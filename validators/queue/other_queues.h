#pragma once

#include <vector>

#include "validators/subject.h"

namespace usher::validators {

// A remedy for each other LocalQueue of the namespace that might take the workload.
// They are candidates: nothing has been tried.
std::vector<model::Remedy> other_queues(const Subject& subject);

// The edit that puts the workload into a LocalQueue.
model::Remedy in_kueue_queue(const model::Workload& workload, std::string_view name);

}  // namespace usher::validators
