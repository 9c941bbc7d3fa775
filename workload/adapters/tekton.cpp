// Tekton divides a LimitRange's default request among a task's steps, where Kubernetes would give it to each.
#include <algorithm>

#include "view/cluster_view.h"
#include "view/namespaces.h"
#include "workload/adapters/adapter.h"
#include "workload/pod_requests.h"

namespace usher {
namespace {

void describe_tekton_task(const Description& description) {
  Resources defaults;
  for (const auto& [name, range] : description.cluster.get<LimitRange>(description.workload.namespace_name).all()) {
    for (const LimitRange::Item& item : range->items) merge(defaults, item.default_requests, Merge::kSmaller);
  }
  if (defaults.empty()) return;
  for (PodSet& pods : description.pod_sets()) {
    const Value& containers = (*pods.spec)["containers"];
    Resources shares = defaults;
    for (Resource& share : shares) share.amount = one_share(share, std::max<std::size_t>(containers.size(), 1));
    // The share comes before a step's limit.
    pods.kueue_requests = pods.scheduler_requests = pod_total(Value::absent(), containers, [&](const Value& resources) {
      return container_requests(resources, shares, CountedBy::kKueue);
    });
  }
}

}  // namespace

const Adapter kTektonAdapter{.describe = describe_tekton_task};

}  // namespace usher
