// RayCluster, and the kinds that make one: RayJob, RayService and RayCronJob.
#include <fmt/core.h>

#include <algorithm>

#include "base/keys.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"
#include "workload/path.h"
#include "workload/pod_requests.h"

namespace usher {
namespace {

Resources cpu_and_memory(std::string_view cpu, std::string_view memory) {
  return {{"cpu", *Quantity::parse(cpu)}, {"memory", *Quantity::parse(memory)}};
}

Resources submitter_requests() { return cpu_and_memory("500m", "200Mi"); }

// KubeRay adds each of its volumes only if the first container mounts nothing at that volume's path.
void add_ray_volumes(PodSet& pods) {
  const Value& mounts = first_at(*pods.spec, "containers[0].volumeMounts", {*pods.spec});
  for (const auto& volume : {std::pair("shared-mem", "/dev/shm"), {"ray-logs", "/tmp/ray"}}) {
    const auto is_there = [&](const Value& mount) { return mount["mountPath"].text() == volume.second; };
    if (std::ranges::none_of(mounts.items(), is_there)) pods.added_volumes.emplace_back(volume.first);
  }
}

void describe_head(PodSet& pods, const Value& cluster, const Value& job) {
  if (cluster["enableInTreeAutoscaling"].is_true()) {
    const Value& resources = cluster.at("autoscalerOptions.resources");
    pods.added_requests = resources.is_set() ? container_requests(resources) : cpu_and_memory("500m", "512Mi");
  }
  if (job["submissionMode"].text() == "SidecarMode") merge(pods.added_requests, submitter_requests(), Merge::kAdd);
}

// Kueue reserves room for `replicas` as written. KubeRay keeps it within the group's bounds.
void describe_worker_group(PodSet& pods, bool autoscales) {
  const Value& group = *pods.role;
  pods.pods_per_replica = std::max<std::int64_t>(count_in(group["numOfHosts"], 1).value_or(1), 1);
  const std::int64_t least = count_in(group["minReplicas"], 0).value_or(0);
  if (autoscales) pods.default_gang_minimum = least * pods.pods_per_replica;
  if (pods.count) {
    pods.least_admitted = *pods.count * pods.pods_per_replica;
    const std::int64_t wanted = std::max(*pods.count, least);
    pods.count = std::min(wanted, count_in(group["maxReplicas"], wanted).value_or(wanted)) * pods.pods_per_replica;
  }
  if (group["suspend"].is_true()) pods.count = 0;
  pods.added_init_requests = cpu_and_memory("200m", "256Mi");
}

void describe_ray(const Description& description) {
  Owner& owner = description.owner;
  const Value& cluster = ray_cluster_spec(owner);
  const Value& job = ray_job_spec(owner);
  owner.runs_on_a_schedule = job.key() == "jobTemplate";
  owner.ignored_by_kueue = job["clusterSelector"].size() > 0;
  if (!owner.runs_on_a_schedule) {
    const Value& labels = description.object().at("metadata.labels");
    owner.scheduler = labels["ray.io/scheduler-name"].string();
    owner.passes_on_yunikorn_keys = true;
    owner.yunikorn_queue = &labels[keys::kYuniKornQueue];
    owner.volcano_queue = &labels[keys::kVolcanoQueueLabel];
    owner.volcano_queue_is_certain = true;
    owner.gang.all_by_default = owner.scheduler == "volcano";
  }

  const bool autoscales = cluster["enableInTreeAutoscaling"].is_true();
  const bool has_submitter =
      job.is_object() && (!job["submissionMode"].is_set() || job["submissionMode"].text() == "K8sJobMode");
  for (PodSet& pods : description.pod_sets()) {
    // Without its autoscaler, KubeRay makes all the replicas whatever minReplicas says.
    pods.runs_together = owner.kind->pods_run_together && !autoscales;
    if (pods.role == &job) {
      pods.count = pods.least_admitted = has_submitter ? 1 : 0;
      pods.default_gang_minimum = 0;
    } else if (pods.role->key() != "headGroupSpec") {
      describe_worker_group(pods, autoscales);
      // The other kinds lose a 0 when they make their RayCluster, which then has the default.
      if (owner.kind->name == "RayCluster" && (*pods.role)["numOfHosts"].integer() == 0) pods.count = 0;
    } else {
      describe_head(pods, cluster, job);
    }
    add_ray_volumes(pods);
    if (cluster.at("authOptions.enableK8sTokenAuth").is_true()) pods.added_volumes.emplace_back("ray-token");
    if (pods.role != &job && (*pods.role)["labels"].is_object())
      pods.metadata.labels.underlay = &(*pods.role)["labels"];
  }
  if (has_submitter && cluster.is_object() && !job["submitterPodTemplate"].is_object()) {
    PodSet& submitter = description.add_implied("submitter", job);
    submitter.added_requests = submitter_requests();
    submitter.default_gang_minimum = 0;
  }
}

const Value* unused_ray_template(const Owner& owner, const PodSet& pods) {
  const bool is_unused = pods.role == &ray_job_spec(owner) || stays_empty(*pods.role, ray_cluster_spec(owner));
  return pods.count == 0 && is_unused ? pods.pod_template : nullptr;
}

NameRules ray_names(const Owner& owner, std::size_t /*name_length*/) {
  const std::size_t limit = ray_cluster_spec(owner).parent() == owner.object ? 53 : 47;
  // A RayCronJob's jobs get shortened names.
  if (owner.runs_on_a_schedule) return {};
  return {{{"its name, to which KubeRay adds,", "", limit}}, true};
}

void check_ray_in_queue(const Workload& workload, const Owner& owner, Report& report) {
  const Value& cluster = ray_cluster_spec(owner);
  const Value& job = ray_job_spec(owner);
  if (job["clusterSelector"].size() > 0) {
    if (!cluster.is_set()) return;
    report.error(job["clusterSelector"],
                 "in a Kueue queue, a RayJob cannot have both a cluster of its own and a clusterSelector");
    report.remove(job["clusterSelector"]);
    return;
  }
  if (job.is_object() && !job["shutdownAfterJobFinishes"].is_true()) {
    const FieldPath path = workload.path_of(job).child("shutdownAfterJobFinishes");
    report.error(path, "Kueue takes only a RayJob that shuts its cluster down, so that it gives the quota back");
    report.write_json(path, "true");
  }
  const Value& autoscaling = cluster["enableInTreeAutoscaling"];
  if (autoscaling.is_true() && workload.metadata.annotations[keys::kElasticJob].text() != "true") {
    report.error(autoscaling, "in a Kueue queue, enableInTreeAutoscaling works only for an elastic job");
    report.write(workload.metadata.annotations.path(*workload.object).child(keys::kElasticJob), "true");
    report.write_json(autoscaling, "false");
  }
  for (const Value& group : cluster["workerGroupSpecs"].items()) {
    if (group["groupName"].text() != "head") continue;
    report.error(group["groupName"],
                 "Kueue keeps the name \"head\" for the head group, so a worker group cannot have it");
    report.write(group["groupName"], "workers");
  }
}

}  // namespace

const Value& ray_cluster_spec(const Owner& owner) {
  const std::string_view head = owner.kind->sites.front().role;
  return owner.object->at(head.substr(0, head.rfind('.')));
}

bool stays_empty(const Value& group, const Value& cluster) {
  if (group["suspend"].is_true() || group["maxReplicas"].integer() == 0) return true;
  return !cluster["enableInTreeAutoscaling"].is_true() && count_in(group["replicas"], 0) == 0 &&
         count_in(group["minReplicas"], 0) == 0;
}

const Value& ray_job_spec(const Owner& owner) {
  const TemplateSite& last = owner.kind->sites.back();
  return last.name == "submitter" ? owner.object->at(last.role) : Value::absent();
}

const Adapter kRayAdapter{.describe = describe_ray,
                          .names = ray_names,
                          .check_operator = check_ray,
                          .check_kueue = check_ray_in_queue,
                          .unused_template = unused_ray_template};

}  // namespace usher
