#include "validators/queue/kueue_chain.h"

#include <algorithm>

#include "model/keys.h"
#include "model/names.h"
#include "model/queue_tree.h"

namespace usher::validators {
namespace {

using model::object_name;

void follow_flavors(KueueChain& chain, const model::ClusterView& cluster) {
  const auto flavors = cluster.get<model::ResourceFlavor>();
  const auto topologies = cluster.get<model::Topology>();
  if (!flavors) return;
  for (const model::ResourceGroup& group : chain.cluster_queue->resource_groups) {
    for (const model::FlavorQuotas& quotas : group.flavors) {
      KueueFlavor link{quotas.flavor, &group, &quotas, flavors.find(quotas.flavor)};
      if (link.flavor == nullptr) {
        chain.missing.emplace_back(object_name<model::ResourceFlavor>(quotas.flavor), "");
        continue;
      }
      if (!link.flavor->topology.empty() && topologies && !chain.cluster_queue->runs_elsewhere) {
        link.topology = topologies.find(link.flavor->topology);
        if (link.topology == nullptr)
          chain.missing.emplace_back(object_name<model::Topology>(link.flavor->topology), link.name);
      }
      chain.flavors.push_back(link);
    }
  }
  chain.sound = chain.missing.empty();
}

}  // namespace

model::FieldPath queue_label_path(const model::Workload& workload) {
  return model::queued_metadata(workload).labels.path(*workload.object).child(model::keys::kKueueQueue);
}

KueueChain follow_kueue_chain(const model::Workload& workload, const model::ClusterView& cluster, Stage stage) {
  KueueChain chain;
  if (const model::Value& label = model::queued_metadata(workload).labels[model::keys::kKueueQueue]; label.is_set()) {
    chain.label = &label;
    if (model::dns_subdomain_error(label.string()).empty()) chain.name = label.text();
  }
  const auto local_queues = cluster.get<model::LocalQueue>(workload.namespace_name);
  if (!local_queues || !workload.kueue.is_managed) return chain;
  chain.default_exists = local_queues.find("default") != nullptr;
  // By the time that a webhook sees an object, Kueue has written the label if it means to. It labels a CronJob's Jobs
  // and a DaemonSet's pods later, and those pass as their controller's.
  const model::QueueSite site = workload.kueue.queue_site;
  const bool is_labelled_later = site == model::QueueSite::kJobTemplate ||
                                 (site == model::QueueSite::kTemplate && cluster.kueue_settings() != nullptr);
  if (chain.label == nullptr && chain.default_exists && (stage == Stage::kFile || is_labelled_later) &&
      !workload.kind->custom) {
    chain.name = "default";
  }
  if (chain.name.empty()) return chain;

  chain.local_queue = local_queues.find(chain.name);
  if (chain.local_queue == nullptr) {
    chain.missing.emplace_back(object_name<model::LocalQueue>(chain.name, workload.namespace_name), "");
    return chain;
  }
  const auto cluster_queues = cluster.get<model::ClusterQueue>();
  const std::string& name = chain.local_queue->cluster_queue;
  chain.cluster_queue = cluster_queues.find(name);
  if (cluster_queues.lacks(name)) chain.missing.emplace_back(object_name<model::ClusterQueue>(name), "");
  chain.cohorts_are_known = static_cast<bool>(cluster.get<model::Cohort>());
  if (chain.cluster_queue != nullptr) follow_flavors(chain, cluster);
  return chain;
}

std::vector<model::ObjectName> objects_behind(const KueueChain& chain, std::string_view namespace_name) {
  // Past this many, one list is cheaper than a request for each.
  constexpr std::size_t kMostFlavorsByName = 4;
  if (chain.local_queue == nullptr) return {};
  std::vector names{object_name<model::LocalQueue>(chain.name, namespace_name)};
  if (chain.cluster_queue == nullptr) return names;
  names.push_back(object_name<model::ClusterQueue>(chain.local_queue->cluster_queue));
  if (!chain.cluster_queue->parent.empty()) {
    names.push_back(object_name<model::ClusterQueue>());
    if (chain.cohorts_are_known) names.push_back(object_name<model::Cohort>());
  }
  const bool by_name = chain.flavors.size() <= kMostFlavorsByName;
  const auto add = [&](model::ObjectName name) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(std::move(name));
  };
  for (const KueueFlavor& link : chain.flavors) {
    add(object_name<model::ResourceFlavor>(by_name ? link.name : ""));
    if (link.topology != nullptr) add(object_name<model::Topology>(by_name ? link.flavor->topology : ""));
  }
  return names;
}

std::string kueue_path(const model::ClusterQueue& queue, std::string_view cluster_queue, std::string_view local_queue) {
  std::string path = "root";
  const auto append = [&](std::string_view name) { path.append(1, '.').append(model::without_dots(name)); };
  std::ranges::for_each(queue.cohorts, append);
  append(cluster_queue);
  append(local_queue);
  return path;
}

}  // namespace usher::validators
