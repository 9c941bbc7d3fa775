#include "validators/queue/kueue_chain.h"

#include <algorithm>

#include "base/keys.h"
#include "base/names.h"
#include "view/queue_tree.h"

namespace usher::validators {
namespace {

void follow_flavors(KueueChain& chain, const ClusterView& cluster) {
  const auto flavors = cluster.get<ResourceFlavor>();
  const auto topologies = cluster.get<Topology>();
  if (!flavors) return;
  for (const ResourceGroup& group : chain.cluster_queue->resource_groups) {
    for (const FlavorQuotas& quotas : group.flavors) {
      KueueFlavor link{quotas.flavor, &group, &quotas, flavors.find(quotas.flavor)};
      if (link.flavor == nullptr) {
        chain.missing.emplace_back(object_name<ResourceFlavor>(quotas.flavor), "");
        continue;
      }
      if (!link.flavor->topology.empty() && topologies && !chain.cluster_queue->runs_elsewhere) {
        link.topology = topologies.find(link.flavor->topology);
        if (link.topology == nullptr)
          chain.missing.emplace_back(object_name<Topology>(link.flavor->topology), link.name);
      }
      chain.flavors.push_back(link);
    }
  }
  chain.sound = chain.missing.empty();
}

}  // namespace

FieldPath queue_label_path(const Workload& workload) {
  const StringMap& labels = queued_metadata(workload).labels;
  // A built pod has labels from several maps.
  if (workload.builder != nullptr && labels.has(keys::kKueueQueue)) return workload.path_of(labels[keys::kKueueQueue]);
  return labels.path(*workload.object).child(keys::kKueueQueue);
}

KueueChain follow_kueue_chain(const Workload& workload, const ClusterView& cluster, Door door) {
  KueueChain chain;
  if (const Value& label = queued_metadata(workload).labels[keys::kKueueQueue]; label.is_set()) {
    chain.label = &label;
    if (dns_subdomain_error(label.string()).empty()) chain.name = label.text();
  }
  const auto local_queues = cluster.get<LocalQueue>(workload.namespace_name);
  if (!local_queues || !workload.kueue.is_managed) return chain;
  chain.default_exists = local_queues.find("default") != nullptr;
  // By the time that a webhook sees an object, Kueue has written the label if it means to. It labels a CronJob's Jobs
  // and a DaemonSet's pods later, and those pass as their controller's.
  const QueueSite site = workload.kueue.queue_site;
  const bool is_labelled_later =
      site == QueueSite::kJobTemplate || (site == QueueSite::kTemplate && cluster.kueue_settings() != nullptr);
  if (chain.label == nullptr && chain.default_exists && (door == Door::kFile || is_labelled_later) &&
      !workload.kind->custom) {
    chain.name = "default";
  }
  if (chain.name.empty()) return chain;

  chain.local_queue = local_queues.find(chain.name);
  if (chain.local_queue == nullptr) {
    chain.missing.emplace_back(object_name<LocalQueue>(chain.name, workload.namespace_name), "");
    return chain;
  }
  const auto cluster_queues = cluster.get<ClusterQueue>();
  const std::string& name = chain.local_queue->cluster_queue;
  chain.cluster_queue = cluster_queues.find(name);
  if (cluster_queues.lacks(name)) chain.missing.emplace_back(object_name<ClusterQueue>(name), "");
  chain.cohorts_are_known = static_cast<bool>(cluster.get<Cohort>());
  if (chain.cluster_queue != nullptr) follow_flavors(chain, cluster);
  return chain;
}

std::vector<ObjectName> objects_behind(const KueueChain& chain, std::string_view namespace_name) {
  // Past this many, one list is cheaper than a request for each.
  constexpr std::size_t kMostFlavorsByName = 4;
  if (chain.local_queue == nullptr) return {};
  std::vector names{object_name<LocalQueue>(chain.name, namespace_name)};
  if (chain.cluster_queue == nullptr) return names;
  names.push_back(object_name<ClusterQueue>(chain.local_queue->cluster_queue));
  if (!chain.cluster_queue->parent.empty()) {
    names.push_back(object_name<ClusterQueue>());
    if (chain.cohorts_are_known) names.push_back(object_name<Cohort>());
  }
  const bool by_name = chain.flavors.size() <= kMostFlavorsByName;
  const auto add = [&](ObjectName name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  };
  for (const KueueFlavor& link : chain.flavors) {
    add(object_name<ResourceFlavor>(by_name ? link.name : ""));
    if (link.topology != nullptr) add(object_name<Topology>(by_name ? link.flavor->topology : ""));
  }
  return names;
}

std::string kueue_path(const ClusterQueue& queue, std::string_view cluster_queue, std::string_view local_queue) {
  std::string path = "root";
  const auto append = [&](std::string_view name) { path.append(1, '.').append(without_dots(name)); };
  std::ranges::for_each(queue.cohorts, append);
  append(cluster_queue);
  append(local_queue);
  return path;
}

}  // namespace usher::validators
