#include "workload/kueue_treatment.h"

#include <algorithm>

#include "base/keys.h"

namespace usher {
namespace {

bool has_integration(const KueueSettings& settings, std::string_view name) {
  // The integrations that work through pods switch the one for pods on.
  const auto is_on = [&](std::string_view one) { return contains(*settings.frameworks, one); };
  return is_on(name) || (name == "pod" && (is_on("deployment") || is_on("statefulset") ||
                                           is_on("leaderworkerset.x-k8s.io/leaderworkerset")));
}

bool has_integration(const KueueSettings& settings, const Kind& kind) {
  if (kind.custom) return true;
  if (kind.queue_site == QueueSite::kNowhere) return false;
  return kind.kueue_integration.empty() ? has_integration(settings, lower(kind.group + '/' + kind.name))
                                        : has_integration(settings, kind.kueue_integration);
}

bool manages_namespace(std::string_view name, const ClusterView& cluster) {
  const KueueSettings* settings = cluster.kueue_settings();
  if (settings == nullptr || !settings->managed_namespaces) return name != "kube-system" && name != "kueue-system";
  return selects_namespace(*settings->managed_namespaces, name, cluster).value_or(false);
}

const PodSet* first_with_queue_label(const Workload& workload) {
  const auto found = std::ranges::find_if(
      workload.pod_sets, [](const PodSet& pods) { return pods.metadata.labels.has(keys::kKueueQueue); });
  return found == workload.pod_sets.end() ? nullptr : &*found;
}

// The first label is followed. Pod sets that name another queue, or none, are not held against that one.
void admit_pods_alone(Workload& workload, std::string_view queue) {
  workload.kueue.queue_site = QueueSite::kTemplate;
  workload.kueue.pods_admitted_alone = true;
  for (PodSet& pods : workload.pod_sets) {
    const bool is_in_queue = pods.metadata.labels[keys::kKueueQueue].text() == queue;
    pods.least_admitted = is_in_queue ? std::min<std::int64_t>(pods.count.value_or(1), 1) : 0;
  }
}

}  // namespace

void apply_kueue_settings(Workload& workload, const ClusterView& cluster) {
  const Kind& kind = *workload.kind;
  KueueTreatment& kueue = workload.kueue;
  const KueueSettings* settings = cluster.kueue_settings();
  const bool knows_integrations = settings != nullptr && settings->frameworks;
  kueue = {.queue_site = kind.queue_site,
           .pods_admitted_alone = kind.pods_admitted_alone,
           .integration_is_off = knows_integrations && !has_integration(*settings, kind)};
  if (!manages_namespace(workload.namespace_name, cluster)) return;
  const bool is_ignored = !kind.wraps_objects() && workload.owners.front().ignored_by_kueue;
  kueue.is_managed = kind.queue_site != QueueSite::kNowhere && !kueue.integration_is_off && !is_ignored;

  const PodSet* labelled = first_with_queue_label(workload);
  if (labelled == nullptr || kind.is_pod() || kind.custom || kind.wraps_objects()) return;
  const std::string_view pods_queue = labelled->metadata.labels[keys::kKueueQueue].text();
  if (kueue.is_managed && kind.queue_site == QueueSite::kTemplate) return admit_pods_alone(workload, pods_queue);
  const Metadata& outer = kind.queue_site == QueueSite::kJobTemplate ? labelled->job_metadata : workload.metadata;
  if (kueue.is_managed && outer.labels.has(keys::kKueueQueue)) return;
  if (kueue.is_managed && cluster.get<LocalQueue>(workload.namespace_name).find("default") != nullptr) {
    // Kueue puts the whole object into the default queue, whatever its template says.
    if (kind.queue_site == QueueSite::kObjectOrTemplate && pods_queue != "default")
      kueue.queue_site = QueueSite::kObject;
  } else if (knows_integrations && has_integration(*settings, "pod")) {
    kueue.is_managed = true;
    admit_pods_alone(workload, pods_queue);
  }
}

const Metadata& queued_metadata(const Workload& workload) {
  const QueueSite site = workload.kueue.queue_site;
  if (workload.pod_sets.empty() || site == QueueSite::kObject) return workload.metadata;
  if (site == QueueSite::kJobTemplate) return workload.pod_sets.front().job_metadata;
  const PodSet* labelled = first_with_queue_label(workload);
  if (site == QueueSite::kObjectOrTemplate &&
      (labelled == nullptr || workload.metadata.labels.has(keys::kKueueQueue))) {
    return workload.metadata;
  }
  return (labelled != nullptr ? *labelled : workload.pod_sets.front()).metadata;
}

bool is_queued_as_a_job(const Workload& workload) {
  return workload.kind->kueue_integration == "batch/job" && !workload.pod_sets.empty();
}

std::optional<bool> selects_namespace(std::span<const Requirement> selector, std::string_view namespace_name,
                                      const ClusterView& cluster) {
  const Namespace* record = cluster.get<Namespace>().find(namespace_name);
  bool known = true;
  for (const Requirement& requirement : selector) {
    const bool on_name = requirement.key == keys::kNamespaceName;
    if (!on_name && record == nullptr) {
      known = false;
    } else if (!requirement.admits(on_name ? namespace_name : label_value(record->labels, requirement.key))) {
      return false;
    }
  }
  return known ? std::optional(true) : std::nullopt;
}

}  // namespace usher
