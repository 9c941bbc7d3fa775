#include "workload/pod_requests.h"

namespace usher {
namespace {

// The most that runs at once with a container that the controller adds. Such an init container comes last, so like the
// others it runs beside all the sidecars.
Resources with_added_containers(const PodSet& pods, const Resources& defaults, CountedBy counted_by) {
  Resources running = pods.added_requests;
  Resources starting = counted_by == CountedBy::kScheduler ? pods.added_init_requests : Resources();
  for (const Value& container : (*pods.spec)["initContainers"].items()) {
    if (container["restartPolicy"].string() != "Always") continue;
    const Resources sidecar = container_requests(container["resources"], defaults, counted_by);
    merge(running, sidecar, Merge::kAdd);
    merge(starting, sidecar, Merge::kAdd);
  }
  for (const Value& container : (*pods.spec)["containers"].items())
    merge(running, container_requests(container["resources"], defaults, counted_by), Merge::kAdd);
  merge(running, starting, Merge::kLarger);
  return running;
}

}  // namespace

Resources container_requests(const Value& resources, const Resources& defaults, CountedBy counted_by) {
  constexpr std::size_t kUsualResources = 4;
  Resources requests;
  requests.reserve(kUsualResources);
  const auto fill_from = [&](const Value& map) {
    for (const Value& entry : map.members()) {
      if (find_amount(requests, entry.key()) != nullptr) continue;
      if (const auto amount = Quantity::parse(entry.text())) merge(requests, entry.key(), *amount, Merge::kKeep);
    }
  };
  fill_from(resources["requests"]);
  if (counted_by == CountedBy::kKueue) merge(requests, defaults, Merge::kKeep);
  fill_from(resources["limits"]);
  if (counted_by == CountedBy::kScheduler) merge(requests, defaults, Merge::kKeep);
  return requests;
}

Resources pod_requests(const PodSet& pods, const Resources& defaults, CountedBy counted_by) {
  const Value& spec = *pods.spec;
  const auto& stated = counted_by == CountedBy::kKueue ? pods.kueue_requests : pods.scheduler_requests;
  Resources total =
      stated ? *stated : pod_total(spec["initContainers"], spec["containers"], [&](const Value& resources) {
        return container_requests(resources, defaults, counted_by);
      });
  if (stated) {
    merge(total, pods.added_requests, Merge::kAdd);
  } else if (!pods.added_requests.empty() || !pods.added_init_requests.empty()) {
    merge(total, with_added_containers(pods, defaults, counted_by), Merge::kLarger);
  }
  if (const Value& for_pod = spec["resources"]; for_pod.is_set()) {
    // A pod-level limit stands in only for what no container requests.
    merge(total, read_resources(for_pod["limits"]), Merge::kKeep);
    merge(total, read_resources(for_pod["requests"]), Merge::kReplace);
  }
  merge(total, read_resources(spec["overhead"]), Merge::kAdd);
  for (Resource& resource : total) {
    if (resource.name != "cpu") resource.amount = resource.amount.whole_units();
  }
  return total;
}

}  // namespace usher
