#include "model/pod_counts.h"

#include <algorithm>
#include <limits>

namespace usher::model {
namespace {

Count times(Count left, Count right) { return left && right ? Count(*left * *right) : std::nullopt; }

}  // namespace

Count count_in(const Value& field, Count when_absent) {
  if (!field.is_set()) return when_absent;
  const Count count = field.integer();
  return count && *count >= 0 && *count <= std::numeric_limits<std::int32_t>::max() ? count : std::nullopt;
}

Count job_pods(const Value& job_spec) {
  const Count parallelism = count_in(job_spec["parallelism"], 1);
  const Count completions = count_in(job_spec["completions"], parallelism);
  return parallelism && completions ? std::min(parallelism, completions) : std::nullopt;
}

Count job_template_pods(const Value& job_template) { return job_pods(job_template["spec"]); }

Count replicated_job_pods(const Value& replicated_job) {
  return times(count_in(replicated_job["replicas"], 1), job_template_pods(replicated_job["template"]));
}

Count group_worker_pods(const Value& leader_worker_template) {
  const Count size = count_in(leader_worker_template["size"], 1);
  if (!size || !leader_worker_template["leaderTemplate"].is_object()) return size;
  return std::max<std::int64_t>(*size - 1, 0);
}

Count ray_worker_pods(const Value& worker_group) {
  const Count hosts = count_in(worker_group["numOfHosts"], 1);
  return times(count_in(worker_group["replicas"], 0), hosts == 0 ? 1 : hosts);
}

Count ray_submitter_pods(const Value& ray_job_spec) {
  const Value& mode = ray_job_spec["submissionMode"];
  return !mode.is_set() || mode.string() == "K8sJobMode" ? 1 : 0;
}

// Only the job named "node" takes its size from the TrainJob; the others' are in the runtime.
Count runtime_patch_pods(const Value& replicated_job) {
  if (replicated_job["name"].string() != "node") return std::nullopt;
  const Value* patches = &replicated_job;
  while (patches->key() != "runtimePatches") patches = patches->parent();
  return count_in(patches->parent()->at("trainer.numNodes"), std::nullopt);
}

}  // namespace usher::model
