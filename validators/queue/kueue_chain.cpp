#include "validators/queue/kueue_chain.h"

#include <algorithm>

#include "model/keys.h"
#include "model/names.h"
#include "model/queue_tree.h"
#include "model/text.h"

namespace usher::validators {
namespace {

using LinkKind = model::ObjectName::Kind;

// As Kueue's configuration names the integration that takes this kind.
std::string framework_of(const model::Kind& kind) {
  if (kind.group == "batch") return "batch/job";
  if (kind.pods_admitted_alone && kind.queue_site != model::QueueSite::kObjectOrTemplate) return "pod";
  return model::lower(kind.group == "apps" ? kind.name : kind.group + '/' + kind.name);
}

bool is_managed(const model::Workload& workload, const model::ClusterView& cluster) {
  const model::Kind& kind = *workload.kind;
  if (kind.queue_site == model::QueueSite::kNowhere) return false;
  if (kind.is("kubeflow.org", "MPIJob") && (*workload.object)["apiVersion"].text() == "kubeflow.org/v1") return false;
  if (kind.is("ray.io", "RayJob") && workload.object->at("spec.clusterSelector").size() > 0) return false;

  const model::KueueSettings* settings = cluster.kueue ? &*cluster.kueue : nullptr;
  if (settings != nullptr && settings->frameworks && !kind.custom) {
    // The integrations that work through pods switch the one for pods on.
    const auto enabled = [&](std::string_view name) { return model::contains(*settings->frameworks, name); };
    const std::string own = framework_of(kind);
    const bool through_pods = own == "pod" && (enabled("deployment") || enabled("statefulset"));
    if (!enabled(own) && !through_pods) return false;
  }
  if (settings == nullptr || !settings->managed_namespaces) {
    return workload.namespace_name != "kube-system" && workload.namespace_name != "kueue-system";
  }
  return selects_namespace(*settings->managed_namespaces, workload.namespace_name, cluster).value_or(false);
}

void follow_flavors(KueueChain& chain, const model::ClusterView& cluster) {
  for (const model::ResourceGroup& group : chain.cluster_queue->resource_groups) {
    for (const model::FlavorQuotas& quotas : group.flavors) {
      KueueFlavor link{quotas.flavor, &group, &quotas, model::find(*cluster.flavors, quotas.flavor)};
      if (link.flavor == nullptr) {
        chain.missing.push_back({{.kind = LinkKind::kResourceFlavor, .name = quotas.flavor}, {}});
        continue;
      }
      if (!link.flavor->topology.empty() && cluster.topologies && !chain.cluster_queue->runs_elsewhere) {
        link.topology = model::find(*cluster.topologies, link.flavor->topology);
        if (link.topology == nullptr)
          chain.missing.push_back({{.kind = LinkKind::kTopology, .name = link.flavor->topology}, link.name});
      }
      chain.flavors.push_back(link);
    }
  }
  chain.sound = chain.missing.empty();
}

}  // namespace

std::optional<bool> selects_namespace(std::span<const model::Requirement> selector, std::string_view namespace_name,
                                      const model::ClusterView& cluster) {
  const model::Labels* labels = model::find(cluster.namespaces, namespace_name);
  bool known = true;
  for (const model::Requirement& requirement : selector) {
    // The API server gives every namespace this label, so a file need not show it.
    const bool on_name = requirement.key == "kubernetes.io/metadata.name";
    if (!on_name && labels == nullptr) {
      known = false;
    } else if (!requirement.admits(on_name ? namespace_name : model::label_value(*labels, requirement.key))) {
      return false;
    }
  }
  return known ? std::optional(true) : std::nullopt;
}

const model::Metadata& queued_metadata(const model::Workload& workload) {
  if (workload.pod_sets.empty()) return workload.metadata;
  const model::PodSet& pods = workload.pod_sets.front();
  switch (workload.kind->queue_site) {
    case model::QueueSite::kJobTemplate: return pods.job_metadata;
    case model::QueueSite::kTemplate:
    case model::QueueSite::kNowhere: return pods.metadata;
    case model::QueueSite::kObjectOrTemplate:
      if (!workload.metadata.labels.has(model::keys::kKueueQueue) &&
          pods.metadata.labels.has(model::keys::kKueueQueue)) {
        return pods.metadata;
      }
      break;
    case model::QueueSite::kObject: break;
  }
  return workload.metadata;
}

model::FieldPath queue_label_path(const model::Workload& workload) {
  return queued_metadata(workload).labels.path(*workload.object).child(model::keys::kKueueQueue);
}

KueueChain follow_kueue_chain(const model::Workload& workload, const model::ClusterView& cluster, Stage stage,
                              std::string_view instead) {
  KueueChain chain;
  if (const model::Value& label = queued_metadata(workload).labels[model::keys::kKueueQueue]; label.is_set()) {
    chain.label = &label;
    if (model::dns_subdomain_error(label.string()).empty()) chain.name = label.text();
  }
  if (!instead.empty()) chain.name = instead;
  if (!cluster.local_queues || !is_managed(workload, cluster)) return chain;

  const auto* in_namespace = model::find(*cluster.local_queues, workload.namespace_name);
  const auto find_local = [&](std::string_view name) {
    return in_namespace == nullptr ? nullptr : model::find(*in_namespace, name);
  };
  chain.default_exists = find_local("default") != nullptr;
  // By the time that a webhook sees an object, Kueue has written the label if it means to.
  if (chain.label == nullptr && chain.default_exists && stage == Stage::kFile && !workload.kind->custom)
    chain.name = "default";
  if (chain.name.empty()) return chain;

  chain.local_queue = find_local(chain.name);
  if (chain.local_queue == nullptr) {
    chain.missing.push_back(
        {{LinkKind::kLocalQueue, std::string(workload.namespace_name), std::string(chain.name)}, {}});
  } else if (cluster.cluster_queues) {
    const std::string& name = chain.local_queue->cluster_queue;
    chain.cluster_queue = model::find(*cluster.cluster_queues, name);
    if (chain.cluster_queue == nullptr) chain.missing.push_back({{.kind = LinkKind::kClusterQueue, .name = name}, {}});
    if (chain.cluster_queue != nullptr && cluster.flavors) follow_flavors(chain, cluster);
  }
  return chain;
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
