// KubeRay's webhook is off by default, so it stores nearly any object and gives its objections in an event.
#include <fmt/core.h>

#include <algorithm>

#include <algorithm>

#include "base/names.h"
#include "base/nearest_valid.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"
#include "workload/embedded_yaml.h"

namespace usher {
namespace {

using enum Severity;

const Value& head_variable(const Value& cluster, std::string_view name) {
  const Value::Range containers = cluster.at("headGroupSpec.template.spec.containers").items();
  return containers.begin() == containers.end() ? Value::absent() : item_named((*containers.begin())["env"], name);
}

void demand_never_restarts(const Value& group, std::string_view because, Report& report) {
  const Value& policy = group.at("template.spec.restartPolicy");
  if (policy.string().empty() || policy.text() == "Never") return;
  forbid(kError, policy, fmt::format("{}, KubeRay takes only restartPolicy: Never", because), report);
}

void check_ray_group(const Value& group, Report& report) {
  const Value& parameters = group["rayStartParams"];
  for (const std::string_view key : {"num-cpus", "num-gpus", "memory", "resources"}) {
    if (group["resources"].size() == 0 || parameters[key].text().empty()) continue;
    forbid(kError, parameters[key], fmt::format("KubeRay refuses {} beside the group's resources", key), report);
  }
  if (parameters["labels"].is_set()) {
    report.warning(parameters["labels"], "from 1.5, KubeRay refuses labels among the rayStartParams",
                   "write them as a map under the group's own labels");
  }
  for (const Value& label : group["labels"].members()) {
    const std::string_view cause =
        label_key_error(label.key()).empty() ? label_value_error(label.string()) : label_key_error(label.key());
    if (cause.empty()) continue;
    report.error(
        label, fmt::format("the group's label {} goes onto its pods, and {}", quote(label.key()), cause),
        "write a label such as\n" + entry_line(nearest_label_key(label.key()), nearest_label_value(label.text())));
  }
}

void check_worker_group(const Value& group, const Value& cluster, std::size_t cluster_name_length, Report& report) {
  const Value& name = group["groupName"];
  // KubeRay puts the name into a label as it is, and as much of it as fits into its pods' names, in lower case.
  constexpr std::size_t kLongestPrefix = 50;
  const std::size_t room = kLongestPrefix - std::min(cluster_name_length + 1, kLongestPrefix);
  std::string_view cause = label_value_error(name.string());
  if (cause.empty() && name.text().find('_') < room) cause = "cannot hold '_'";
  if (!cause.empty()) {
    report.add(
        error_if(!stays_empty(group, cluster)), name,
        fmt::format("the group's name {} is part of its pods' names and labels, so it {}", quote(name.text()), cause),
        {});
    report.write(name, nearest_dns_label(name.text()));
  }
  demand_at_least(kWarning, group["minReplicas"], 0, report);
  const Count least = group["minReplicas"].integer();
  const Count most = group["maxReplicas"].integer();
  if (!least || !most || *least <= *most) return;
  report.warning(group["minReplicas"],
                 fmt::format("minReplicas is {}, which is above maxReplicas, {}; newer releases of KubeRay refuse that",
                             *least, *most));
  report.write(group["maxReplicas"], *least);
}

void check_autoscaler(const Value& cluster, Report& report) {
  const bool autoscales = cluster["enableInTreeAutoscaling"].is_true();
  const Value& version = cluster.at("autoscalerOptions.version");
  const Value& variable = head_variable(cluster, "RAY_enable_autoscaler_v2");
  const bool variable_is_on = variable["value"].text() == "1" || variable["value"].text() == "true";
  if (autoscales && version.is_set() && variable.exists()) {
    forbid(kError, variable, "KubeRay refuses this variable beside autoscalerOptions.version", report);
  } else if (!autoscales && variable_is_on) {
    forbid(kWarning, variable, "newer releases of KubeRay refuse this variable without enableInTreeAutoscaling",
           report);
  }
  demand_at_least(kWarning, cluster.at("autoscalerOptions.idleTimeoutSeconds"), 0, report);
  const bool never_restarts = autoscales && version.text() == "v2";
  if (never_restarts) demand_never_restarts(cluster["headGroupSpec"], "under autoscaler v2", report);
  for (const Value& group : cluster["workerGroupSpecs"].items()) {
    if (never_restarts) demand_never_restarts(group, "under autoscaler v2", report);
    if (autoscales && group["suspend"].is_true())
      forbid(kWarning, group["suspend"], "from 1.4, KubeRay refuses a suspended group beside the autoscaler", report);
    if (group["idleTimeoutSeconds"].is_set() && version.text() != "v2" && !variable_is_on) {
      forbid(kWarning, group["idleTimeoutSeconds"],
             "only autoscaler v2 reads a group's idleTimeoutSeconds, and newer releases of KubeRay refuse it otherwise",
             report);
    }
  }
}

void check_fault_tolerance(const Value& cluster, const Value& annotations, Report& report) {
  const Value& head_parameters = cluster.at("headGroupSpec.rayStartParams");
  const Value& switch_on = annotations["ray.io/ft-enabled"];
  const Value& address = head_variable(cluster, "RAY_REDIS_ADDRESS");
  if (cluster["gcsFaultToleranceOptions"].is_set()) {
    for (const Value* older : {&switch_on, &annotations["ray.io/external-storage-namespace"], &address,
                               &head_variable(cluster, "REDIS_PASSWORD"), &head_parameters["redis-password"]}) {
      if (older->is_object() || !older->text().empty())
        forbid(kError, *older, "KubeRay refuses this beside gcsFaultToleranceOptions", report);
    }
  } else if (address.exists() && lower(switch_on.text()) != "true") {
    report.warning(address, "from 1.3, KubeRay refuses RAY_REDIS_ADDRESS without fault tolerance",
                   "write the address as gcsFaultToleranceOptions.redisAddress");
  }
  for (const Value* user : {&head_parameters["redis-username"], &head_variable(cluster, "REDIS_USERNAME")}) {
    if (!user->is_object() && user->text().empty()) continue;
    report.warning(*user, "from 1.3, KubeRay refuses a Redis user name here",
                   "write it as gcsFaultToleranceOptions.redisUsername");
  }
}

void check_token(const Workload& workload, const Value& cluster, Report& report) {
  if (cluster.at("authOptions.mode").text() != "token") return;
  const Value& version = cluster["rayVersion"];
  const std::vector<std::string_view> parts = split(version.text(), '.');
  const bool is_older =
      parts.size() > 1 && parse_integer(parts[1]) && parse_integer(parts[0]) &&
      std::pair(*parse_integer(parts[0]), *parse_integer(parts[1])) < std::pair<std::int64_t, std::int64_t>(2, 52);
  if (!version.text().empty() && !is_older) return;
  report.error(workload.path_of(cluster).child("rayVersion"),
               "KubeRay needs a rayVersion of 2.52.0 or later for token authentication",
               "use such an image, and state its version");
}

void check_submitter(const Workload& workload, const Value& job, const Value& cluster, Report& report) {
  const std::string_view mode = job["submissionMode"].text();
  const Value& pod_spec = job.at("submitterPodTemplate.spec");
  if (mode == "SidecarMode") {
    for (const std::string_view key : {"submitterPodTemplate", "submitterConfig", "clusterSelector"}) {
      if (job[key].size() > 0) forbid(kError, job[key], fmt::format("KubeRay refuses {} in SidecarMode", key), report);
    }
    demand_never_restarts(cluster["headGroupSpec"], "for the head in SidecarMode", report);
  } else if (const std::string_view policy = pod_spec["restartPolicy"].text();
             (mode.empty() || mode == "K8sJobMode") && pod_spec.is_object() && (policy.empty() || policy == "Always")) {
    const FieldPath path = workload.path_of(pod_spec).child("restartPolicy");
    report.error(
        path,
        "KubeRay makes a Job of the submitter's template, and a Job's pods need the restartPolicy Never or OnFailure");
    report.write(path, "Never");
  }
  if (job["backoffLimit"].integer() > 0 && (mode == "InteractiveMode" || job["clusterSelector"].size() > 0)) {
    forbid(kWarning, job["backoffLimit"],
           "newer releases of KubeRay refuse a backoffLimit in InteractiveMode, and beside a clusterSelector", report);
  }
}

// A warning, since usher's reader of YAML is not KubeRay's.
void check_runtime_environment(const Value& field, Report& report) {
  const auto is_data = [](std::string_view line) { return !trim(line).empty() && !trim(line).starts_with('#'); };
  if (std::ranges::none_of(split(field.string(), '\n'), is_data)) return;
  if (EmbeddedYaml(field.text(), {}).tree().root().is_object()) return;
  report.warning(field, "runtimeEnvYAML does not hold a map in YAML, so KubeRay will refuse the RayJob",
                 "check its brackets and its indentation");
}

void check_ray_job(const Workload& workload, const Value& job, const Value& cluster, Report& report) {
  if (!cluster.is_set() && job["clusterSelector"].size() == 0) {
    report.error(workload.path_of(job).child("rayClusterSpec"), "a RayJob needs a rayClusterSpec or a clusterSelector",
                 "add one, or check its indentation");
  }
  const Value& selector = job["clusterSelector"];
  if (selector.size() > 0 && !selector["ray.io/cluster"].exists()) {
    report.error(selector, "KubeRay finds the cluster only by its name, under the key ray.io/cluster",
                 "write the RayCluster's name under that key");
  }
  const auto needs_shutdown = [&](Severity severity, std::string_view what) {
    const FieldPath path = workload.path_of(job).child("shutdownAfterJobFinishes");
    report.add(severity, path, fmt::format("{} without shutdownAfterJobFinishes, and makes no cluster", what), {});
    report.write_json(path, "true");
  };
  if (job["suspend"].is_true() && selector.size() > 0) {
    forbid(kError, job["suspend"], "KubeRay cannot suspend a RayJob that has a clusterSelector", report);
  } else if (!job["shutdownAfterJobFinishes"].is_true() && job["suspend"].is_true()) {
    needs_shutdown(kError, "KubeRay refuses a suspended RayJob");
  } else if (!job["shutdownAfterJobFinishes"].is_true() && job["ttlSecondsAfterFinished"].integer() > 0) {
    needs_shutdown(kWarning, "from 1.4, KubeRay refuses ttlSecondsAfterFinished");
    report.remove(job["ttlSecondsAfterFinished"]);
  }
  if (const Value& deadline = job["activeDeadlineSeconds"]; deadline.integer().value_or(1) < 1)
    forbid(kError, deadline, "KubeRay takes only an activeDeadlineSeconds above 0", report);
  demand_at_least(kError, job["backoffLimit"], 0, report);
  demand_at_least(kWarning, job["ttlSecondsAfterFinished"], 0, report);
  check_runtime_environment(job["runtimeEnvYAML"], report);
  check_submitter(workload, job, cluster, report);
}

}  // namespace

void check_ray(const Workload& workload, const Owner& owner, Report& report) {
  const Value& cluster = ray_cluster_spec(owner);
  check_unique(cluster["workerGroupSpecs"], "groupName", "worker group", report);
  check_ray_group(cluster["headGroupSpec"], report);
  // The other kinds add to their own name to name their clusters.
  const std::size_t name_length = name_in((*owner.object)["metadata"]).size() +
                                  (cluster.parent() == owner.object ? 0 : std::string_view("-raycluster-xxxxx").size());
  for (const Value& group : cluster["workerGroupSpecs"].items()) {
    check_ray_group(group, report);
    check_worker_group(group, cluster, name_length, report);
  }
  check_autoscaler(cluster, report);
  const Value& holder = cluster.key() == "spec" ? *cluster.parent() : *owner.object;
  check_fault_tolerance(cluster, holder.at("metadata.annotations"), report);
  check_token(workload, cluster, report);
  if (const Value& job = ray_job_spec(owner); job.is_object()) check_ray_job(workload, job, cluster, report);
}

}  // namespace usher
