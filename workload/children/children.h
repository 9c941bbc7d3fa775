#pragma once

#include <memory_resource>
#include <span>
#include <string_view>

#include "base/quantity.h"
#include "workload/children/forecast.h"
#include "workload/workload.h"

// The objects that a workload's controller will create, as a validating admission plugin will see them.
namespace usher {

struct Child {
  Forecast& object;
  // The user who creates it, where controllers have accounts of their own. Empty if that is not known.
  std::string_view creator;
  // An operator makes it, and may add what usher does not expect.
  bool is_by_operator = false;
  // Much of it is not in the workload, so nothing follows from what it lacks.
  bool is_outline = false;
};

// What the cluster adds to the pods of a namespace.
struct PodAdditions {
  std::span<const Resource> default_requests;
  std::span<const Resource> default_limits;
  bool defaults_are_known = true;
  // Kueue adds a flavor's selector and tolerations.
  bool is_queued = false;
};

Child pod_of(const Workload& workload, const PodSet& pods, const PodAdditions& additions,
             std::pmr::memory_resource& memory);
// Whether a controller makes a batch Job for these pods, and that Job.
bool has_child_job(const Workload& workload, const PodSet& pods);
Child job_of(const Workload& workload, const PodSet& pods, const PodAdditions& additions,
             std::pmr::memory_resource& memory);
// The workload's own object. Its creator is the user.
Child object_of(const Workload& workload, const PodAdditions& additions, std::pmr::memory_resource& memory);

// Gives an empty spec what is known of pods that have no whole template, such as Spark's.
Forecast& outline(Forecast& spec, const PodSet& pods);
// Adds what the API server gives a pod, but not a template, and what its default admission plugins add.
void complete_pod(Forecast& pod, const PodAdditions& additions);

}  // namespace usher
