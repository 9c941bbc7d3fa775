#pragma once

#include "validators/subject.h"
#include "view/namespaces.h"

namespace usher::validators {

// Calls `visit` with each init container and container of a pod spec.
template <class Visit>
void for_each_container(const Value& spec, Visit visit) {
  for (const Value* list : {&spec["initContainers"], &spec["containers"]}) {
    for (const Value& container : list->items()) {
      if (container.is_object()) visit(container);
    }
  }
}

// `container "main"`
std::string name_container(const Value& container);

// Calls `visit` with each pod set whose pods this cluster's admission plugins have yet to see.
template <class Visit>
void for_each_pod_to_admit(const Subject& subject, Visit visit) {
  if (!subject.runs_here() || (subject.workload.kind->is_pod() && subject.is_accepted_by_api_server())) return;
  for (const PodSet& pods : subject.workload.pod_sets) {
    if (pods.count != 0) visit(pods);
  }
}

// Both count the LimitRanges' defaults.
Resources container_limits(const Subject& subject, const Value& resources);
// Without the overhead of a RuntimeClass, which a ResourceQuota counts and a LimitRange does not.
Resources pod_limits(const Subject& subject, const PodSet& pods);

// Those of the spec and those that the pods' controller adds, in order of name. `pods` may be null.
std::vector<std::string_view> volume_names(const Value& spec, const PodSet* pods);

}  // namespace usher::validators
