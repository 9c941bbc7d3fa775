#pragma once

#include "base/quantity.h"
#include "base/value.h"
#include "view/cluster_view.h"
#include "workload/workload.h"

namespace usher {

// Where a container states a limit but no request, a pod requests that limit. Kueue reads the template, and there a
// LimitRange's default comes first.
enum class CountedBy { kKueue, kScheduler };

// `defaults` are the LimitRanges' default requests.
Resources container_requests(const Value& resources, const Resources& defaults = {},
                             CountedBy counted_by = CountedBy::kScheduler);

// Adds up a pod from what `amounts_of(container["resources"])` gives: containers and sidecars run together, and each
// init container runs beside the sidecars before it.
template <class AmountsOf>
Resources pod_total(const Value& init_containers, const Value& containers, AmountsOf amounts_of) {
  Resources running;
  Resources starting;
  for (const Value& container : init_containers.items()) {
    Resources needed = amounts_of(container["resources"]);
    if (container["restartPolicy"].string() == "Always") {
      merge(running, needed, Merge::kAdd);
      continue;
    }
    for (Resource& resource : needed) resource.amount = resource.amount + amount_of(running, resource.name);
    merge(starting, needed, Merge::kLarger);
  }
  for (const Value& container : containers.items()) {
    Resources needed = amounts_of(container["resources"]);
    if (running.empty()) running.swap(needed);
    merge(running, needed, Merge::kAdd);
  }
  merge(running, starting, Merge::kLarger);
  return running;
}

// One of `count` equal parts, rounded down to bytes or to thousandths.
Quantity one_share(const Resource& whole, std::size_t count);

// What one pod needs: containers, sidecars, init containers, what its controller adds, and the overhead in its spec.
Resources pod_requests(const PodSet& pods, const Resources& defaults = {}, CountedBy counted_by = CountedBy::kKueue);

}  // namespace usher
