#include "workload/kinds.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "base/text.h"
#include "workload/adapters/adapter.h"

namespace usher {
namespace {

using Shape = TemplateSite::Shape;
using enum ValidatedWhen;

TemplateSite replicas_of(std::string role, Count when_absent = 1) {
  return {.role = std::move(role), .pod_template = "template", .count_field = "replicas", .default_count = when_absent};
}

std::vector<TemplateSite> ray_sites(const std::string& cluster) {
  return {{.role = cluster + ".headGroupSpec", .pod_template = "template", .name = "head"},
          replicas_of(cluster + ".workerGroupSpecs[]", 0)};
}

std::vector<TemplateSite> ray_job_sites(const std::string& spec) {
  std::vector<TemplateSite> sites = ray_sites(spec + ".rayClusterSpec");
  sites.push_back({.role = spec, .pod_template = "submitterPodTemplate", .name = "submitter"});
  return sites;
}

std::vector<TemplateSite> spark_sites(const std::string& spec) {
  return {{.role = spec + ".driver", .name = "driver", .shape = Shape::kFlat},
          {.role = spec + ".executor",
           .name = "executor",
           .count_field = "instances",
           .default_count = 0,
           .shape = Shape::kFlat}};
}

Kind kubeflow_kind(std::string name, const std::string& framework) {
  const std::string resource = lower(name) + 's';
  const bool is_mpi = framework == "mpi";
  return {.group = "kubeflow.org",
          .name = std::move(name),
          .resource = resource,
          .sites = {replicas_of("spec." + framework + "ReplicaSpecs.*")},
          .adapter = &kKubeflowAdapter,
          .pods_run_together = true,
          .passes_on_keys_of = "Volcano",
          .checks_pod_set_groups = is_mpi};
}

// clang-format off
std::vector<Kind> make_kinds() {
  return {
    {.group = "", .name = "Pod", .resource = "pods", .sites = {{}}, .validation = kWithTheObject,
     .kueue_integration = "pod", .pods_admitted_alone = true, .may_be_elastic = true},
    {.group = "batch", .name = "Job", .resource = "jobs", .sites = {{.role = "spec", .pod_template = "template"}},
     .adapter = &kJobAdapter, .validation = kWithTheObject, .kueue_integration = "batch/job", .may_be_elastic = true},
    {.group = "batch", .name = "CronJob", .resource = "cronjobs", .sites = {{.role = "spec.jobTemplate", .pod_template = "spec.template"}},
     .adapter = &kCronJobAdapter, .validation = kWithTheObject, .templates_mutable = true,
     .queue_site = QueueSite::kJobTemplate, .kueue_integration = "batch/job", .may_be_elastic = true},
    {.group = "jobset.x-k8s.io", .name = "JobSet", .resource = "jobsets",
     .sites = {{.role = "spec.replicatedJobs[]", .pod_template = "template.spec.template"}},
     .adapter = &kJobSetAdapter, .validation = kWithItsChild, .checks_pod_set_groups = true},
    {.group = "apps", .name = "Deployment", .resource = "deployments", .sites = {replicas_of("spec")},
     .validation = kWithTheObject, .templates_mutable = true, .pods_run_together = true,
       .queue_site = QueueSite::kObjectOrTemplate, .kueue_integration = "deployment", .pods_admitted_alone = true},
    {.group = "apps", .name = "StatefulSet", .resource = "statefulsets", .sites = {replicas_of("spec")},
     .adapter = &kStatefulSetAdapter, .validation = kWithTheObject, .templates_mutable = true, .pods_run_together = true,
       .kueue_integration = "statefulset"},
    {.group = "apps", .name = "ReplicaSet", .resource = "replicasets", .sites = {replicas_of("spec")},
       .validation = kWithTheObject, .templates_mutable = true, .pods_run_together = true,
       .queue_site = QueueSite::kTemplate, .kueue_integration = "pod", .pods_admitted_alone = true},
    {.group = "apps", .name = "DaemonSet", .resource = "daemonsets",
     .sites = {{.role = "spec", .pod_template = "template", .default_count = std::nullopt}},
     .adapter = &kDaemonSetAdapter, .validation = kWithTheObject, .templates_mutable = true,
     .queue_site = QueueSite::kTemplate, .kueue_integration = "pod", .pods_admitted_alone = true},
    {.group = "leaderworkerset.x-k8s.io", .name = "LeaderWorkerSet", .resource = "leaderworkersets",
     .sites = {{.role = "spec.leaderWorkerTemplate", .pod_template = "leaderTemplate", .name = "leader"},
               {.role = "spec.leaderWorkerTemplate", .pod_template = "workerTemplate", .name = "worker", .count_field = "size"}},
     .adapter = &kLeaderWorkerSetAdapter, .templates_mutable = true, .pods_run_together = true, .passes_on_keys_of = "Volcano",
     .checks_pod_set_groups = true},
    kubeflow_kind("PyTorchJob", "pytorch"),
    kubeflow_kind("TFJob", "tf"),
    kubeflow_kind("JAXJob", "jax"),
    kubeflow_kind("XGBoostJob", "xgb"),
    kubeflow_kind("PaddleJob", "paddle"),
    kubeflow_kind("MPIJob", "mpi"),
    {.group = "trainer.kubeflow.org", .name = "TrainJob", .resource = "trainjobs",
     .sites = {{.role = "spec.trainer", .name = "node", .count_field = "numNodes", .default_count = std::nullopt, .shape = Shape::kOverlay},
               {.role = "spec.runtimePatches[].trainingRuntimeSpec.template.spec.replicatedJobs[]", .pod_template = "template.spec.template",
                .default_count = std::nullopt, .shape = Shape::kOverlay},
               {.role = "spec.podTemplateOverrides[]", .name = "override", .default_count = std::nullopt, .shape = Shape::kOverlay}},
     .adapter = &kTrainJobAdapter, .pods_run_together = true},
    {.group = "ray.io", .name = "RayCluster", .resource = "rayclusters", .sites = ray_sites("spec"), .adapter = &kRayAdapter,
     .templates_mutable = true, .passes_on_keys_of = "YuniKorn", .checks_pod_set_groups = true, .may_be_elastic = true},
    {.group = "ray.io", .name = "RayJob", .resource = "rayjobs", .sites = ray_job_sites("spec"), .adapter = &kRayAdapter,
     .pods_run_together = true, .passes_on_keys_of = "YuniKorn", .checks_pod_set_groups = true, .may_be_elastic = true},
    {.group = "ray.io", .name = "RayService", .resource = "rayservices", .sites = ray_sites("spec.rayClusterConfig"), .adapter = &kRayAdapter,
     .templates_mutable = true, .passes_on_keys_of = "YuniKorn", .checks_pod_set_groups = true, .may_be_elastic = true},
    {.group = "ray.io", .name = "RayCronJob", .resource = "raycronjobs", .sites = ray_job_sites("spec.jobTemplate"), .adapter = &kRayAdapter,
     .templates_mutable = true, .pods_run_together = true, .queue_site = QueueSite::kNowhere},
    {.group = "workload.codeflare.dev", .name = "AppWrapper", .resource = "appwrappers",
     .sites = {{.role = "spec.components[]", .pod_template = "template", .shape = Shape::kWrapped}}},
    {.group = "sparkoperator.k8s.io", .name = "SparkApplication", .resource = "sparkapplications", .sites = spark_sites("spec"),
     .adapter = &kSparkAdapter, .passes_on_keys_of = "*"},
    {.group = "sparkoperator.k8s.io", .name = "ScheduledSparkApplication", .resource = "scheduledsparkapplications",
     .sites = spark_sites("spec.template"), .adapter = &kSparkAdapter, .templates_mutable = true, .passes_on_keys_of = "*",
     .kueue_integration = "sparkoperator.k8s.io/sparkapplication"},
    {.group = "batch.volcano.sh", .name = "Job", .resource = "jobs", .sites = {replicas_of("spec.tasks[]", 0)},
     .adapter = &kVolcanoJobAdapter, .queue_site = QueueSite::kNowhere},
    {.group = "batch.volcano.sh", .name = "CronJob", .resource = "cronjobs", .sites = {replicas_of("spec.jobTemplate.spec.tasks[]", 0)},
     .adapter = &kVolcanoJobAdapter, .templates_mutable = true, .queue_site = QueueSite::kNowhere},
    {.group = "scheduling.volcano.sh", .name = "PodGroup", .resource = "podgroups",
     .adapter = &kPodGroupAdapter, .makes_no_pods = true, .queue_site = QueueSite::kNowhere},
    {.group = "scheduling.x-k8s.io", .name = "PodGroup", .resource = "podgroups",
     .adapter = &kPodGroupAdapter, .makes_no_pods = true, .queue_site = QueueSite::kNowhere},
  };
}
// clang-format on

void check_site_path(std::string_view path) {
  for (std::string_view step : split(path, '.')) {
    if (step == "*") continue;
    if (step.ends_with("[]")) step.remove_suffix(2);
    if (step.empty() || step.find_first_of("[]* $") != std::string_view::npos) {
      throw std::invalid_argument(
          fmt::format("{} is no path: write field names joined by dots, with [] after a list and * for each value of "
                      "a map, as in spec.roles[].template",
                      quote(path)));
    }
  }
}

// Divides a path after its last repeated step.
std::pair<std::string_view, std::string_view> split_at_role(std::string_view path) {
  const std::size_t last = path.find_last_of("]*");
  if (last == std::string_view::npos) return {{}, path};
  return {path.substr(0, last + 1), path.substr(std::min(last + 2, path.size()))};
}

}  // namespace

Count count_in(const Value& field, Count when_absent) {
  if (!field.is_set()) return when_absent;
  const Count count = field.integer();
  return count && *count >= 0 && *count <= std::numeric_limits<std::int32_t>::max() ? count : std::nullopt;
}

std::span<const Kind> built_in_kinds() {
  static const std::vector<Kind> kinds = make_kinds();
  return kinds;
}

const Kind* find_kind(std::string_view api_version, std::string_view kind, std::span<const Kind> custom_kinds) {
  const std::string_view group = group_of(api_version);
  for (const std::span<const Kind> kinds : {built_in_kinds(), custom_kinds}) {
    const auto found = std::ranges::find_if(kinds, [&](const Kind& row) { return row.is(group, kind); });
    if (found != kinds.end()) return &*found;
  }
  return nullptr;
}

const Kind* find_meant_kind(std::string_view api_version, std::string_view kind) {
  // No CRD can be in these groups, so usher knows all their workloads.
  constexpr auto kKubernetesGroups = std::to_array<std::string_view>({"", "core", "apps", "batch", "extensions"});
  const std::string group = lower(group_of(api_version));
  const std::string name = lower(kind);
  for (const Kind& row : built_in_kinds()) {
    if (api_version.empty() || row.name.size() != name.size() || lower(row.name) != name) continue;
    const bool is_near = row.group.size() > 8 ? edit_distance(group, row.group, 2) <= 2 : group == row.group;
    if (is_near || contains(kKubernetesGroups, group)) return &row;
  }
  return nullptr;
}

TemplateSite custom_site(std::string_view template_path, std::string_view count_path) {
  check_site_path(template_path);
  const auto [role, pod_template] = split_at_role(template_path);
  TemplateSite site{
      .role = std::string(role), .pod_template = std::string(pod_template), .default_count = std::nullopt};
  if (count_path.empty()) return site;

  check_site_path(count_path);
  const auto [count_role, count_field] = split_at_role(count_path);
  if (count_role != role || count_field.empty()) {
    throw std::invalid_argument(fmt::format("the count {} must be one field {}", quote(count_path),
                                            role.empty() ? "outside any list" : "under " + quote(role)));
  }
  site.count_field = count_field;
  return site;
}

}  // namespace usher
