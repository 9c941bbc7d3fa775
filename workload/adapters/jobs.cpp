// Job, CronJob and JobSet: the kinds whose pods come from a batch Job.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/keys.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"

namespace usher {
namespace {

// Only the smaller of `parallelism` and `completions` runs at once.
Count pods_of_job(const Value& job_spec) {
  const Count parallelism = count_in(job_spec["parallelism"], 1);
  const Count completions = count_in(job_spec["completions"], parallelism);
  return parallelism && completions ? std::min(parallelism, completions) : std::nullopt;
}

// A policy may name these adapters for a template that stands anywhere.
const Value& holder_of(const Value& value) { return value.parent() != nullptr ? *value.parent() : Value::absent(); }

void describe_job_pods(PodSet& pods, bool indexed_by_default) {
  pods.job_spec = &holder_of(*pods.pod_template);
  const Value& mode = (*pods.job_spec)["completionMode"];
  pods.job_is_indexed = mode.is_set() ? mode.string() == "Indexed" : indexed_by_default;
  pods.count = pods.least_admitted = pods_of_job(*pods.job_spec);
  // An Indexed Job that starts all its pods at once is how distributed work is written.
  pods.runs_together = pods.job_is_indexed && pods.count == count_in((*pods.job_spec)["completions"], pods.count);
}

void add_job_template(const Description& description, PodSet& pods) {
  pods.job_metadata = metadata_in(holder_of(*pods.job_spec), "metadata", Metadata::Level::kJobTemplate);
  description.workload.inner_metadata.push_back(pods.job_metadata);
}

void apply_job_metadata(PodSet& pods, Metadata& job) {
  // The API server gives a Job without labels those of its pod template, before any webhook sees it.
  const bool has_no_labels =
      !job.labels.node->is_set() || (job.labels.node->is_object() && job.labels.node->size() == 0);
  if (has_no_labels && pods.metadata.labels.node->is_object()) job.labels.underlay = pods.metadata.labels.node;
  const Count least = parse_integer(job.annotations[keys::kMinParallelism].text());
  if (least > 0) pods.least_admitted = std::min(least, pods.count);
  if (least > 0) pods.runs_together = false;
}

void describe_job(const Description& description) {
  for (PodSet& pods : description.pod_sets()) {
    describe_job_pods(pods, false);
    if (description.owner.object == description.workload.object)
      apply_job_metadata(pods, description.workload.metadata);
  }
}

// A Job's spec from which a controller makes Jobs, each with the object's own labels and a default restartPolicy.
void describe_job_spec(const Description& description) {
  description.owner.runs_on_a_schedule = true;
  for (PodSet& pods : description.pod_sets()) {
    describe_job_pods(pods, false);
    pods.restart_policy_has_default = true;
  }
}

void describe_cron_job(const Description& description) {
  description.owner.runs_on_a_schedule = true;
  for (PodSet& pods : description.pod_sets()) {
    describe_job_pods(pods, false);
    add_job_template(description, pods);
    apply_job_metadata(pods, pods.job_metadata);
    description.workload.inner_metadata.back() = pods.job_metadata;
  }
}

void describe_job_set(const Description& description) {
  const auto waits_for_an_end = [](const PodSet& pods) {
    return std::ranges::any_of((*pods.role)["dependsOn"].items(),
                               [](const Value& need) { return need["status"].string() == "Complete"; });
  };
  static constexpr auto kOverwritten = std::to_array<std::string_view>({"subdomain"});
  const bool sets_subdomain = description.object().at("spec.network.enableDNSHostnames").text() != "false";
  const bool has_stages = std::ranges::any_of(description.pod_sets(), waits_for_an_end);
  for (PodSet& pods : description.pod_sets()) {
    describe_job_pods(pods, true);
    add_job_template(description, pods);
    pods.restart_policy_has_default = true;
    if (sets_subdomain) pods.overwritten = kOverwritten;
    for (const Value& policy : description.object().at("spec.volumeClaimPolicies").items()) {
      for (const Value& claim : policy["templates"].items())
        pods.added_volumes.push_back(claim.at("metadata.name").text());
    }
    pods.pods_per_replica = std::max<std::int64_t>(pods.count.value_or(1), 1);
    // Where one job waits for another's end, only the last is known not to make way for the next.
    if (has_stages && &pods != &description.pod_sets().back()) pods.runs_together = false;
    const Count replicas = count_in((*pods.role)["replicas"], 1);
    pods.count = pods.least_admitted = replicas && pods.count ? Count(*replicas * *pods.count) : std::nullopt;
    if (replicas == 0) pods.count = pods.least_admitted = 0;
  }
}

std::optional<Resize> resize_job(const Workload& workload, const PodSet& pods, std::int64_t most) {
  const Value& spec = *pods.job_spec;
  Resize resize{most, {set_number(workload, spec, "parallelism", most)}};
  // Each rank of distributed work has to run, so there must be no more ranks than pods.
  if (pods.job_is_indexed && spec["completions"].integer() == count_in(spec["parallelism"], 1)) {
    resize.edits.push_back(set_number(workload, spec, "completions", most));
  }
  return resize;
}

std::optional<Resize> resize_job_set(const Workload& workload, const PodSet& pods, std::int64_t most) {
  const std::int64_t replicas = most / pods.pods_per_replica;
  if (replicas > 0)
    return Resize{replicas * pods.pods_per_replica, {set_number(workload, *pods.role, "replicas", replicas)}};
  std::optional<Resize> resize = resize_job(workload, pods, most);
  if ((*pods.role)["replicas"].integer() > 1) resize->edits.push_back(set_number(workload, *pods.role, "replicas", 1));
  return resize;
}

const Value* unused_job_template(const Owner& /*owner*/, const PodSet& pods) {
  return (*pods.role)["replicas"].integer() == 0 ? pods.job_spec->parent() : nullptr;
}

NameRules job_names(const Owner& owner, std::size_t /*name_length*/) {
  const Value& spec = (*owner.object)["spec"];
  NameRules rules;
  if (!spec["manualSelector"].is_true()) rules.derived.push_back({"the job-name label of its pods", ""});
  if (spec["completionMode"].string() == "Indexed" && spec["completions"].integer() > 0) {
    rules.derived.push_back({"the hostname of its last pod", '-' + last_index(spec["completions"])});
  }
  return rules;
}

NameRules cron_job_names(const Owner& /*owner*/, std::size_t /*name_length*/) {
  return {{{"the names of its Jobs", "-xxxxxxxxxx"}}};
}

NameRules job_set_names(const Owner& owner, std::size_t name_length) {
  const Value& spec = (*owner.object)["spec"];
  NameRules rules{.needs_dns1035 = spec["replicatedJobs"].size() > 0};
  rules.derived.reserve(spec["replicatedJobs"].size());
  for (const Value& job : spec["replicatedJobs"].items()) {
    const Value& job_spec = job.at("template.spec");
    std::string suffix = '-' + std::string(job["name"].string()) + '-' + last_index(job["replicas"]);
    if (job_spec["completionMode"].string() != "NonIndexed" && job_spec["completions"].is_set()) {
      rules.derived.push_back(
          {"the name of its last pod", std::move(suffix) + '-' + last_index(job_spec["completions"]) + "-xxxxx"});
    } else {
      rules.derived.push_back({"the name of its last Job", std::move(suffix)});
    }
  }
  if (const Value& coordinator = spec["coordinator"]; coordinator.is_object()) {
    const std::string_view subdomain = spec.at("network.subdomain").string();
    rules.derived.push_back(
        {"the coordinator's address",
         fmt::format("-{}-{}-{}.{}", coordinator["replicatedJob"].string(),
                     coordinator["jobIndex"].integer().value_or(0), coordinator["podIndex"].integer().value_or(0),
                     subdomain.empty() ? std::string(name_length, 'x') : std::string(subdomain))});
  }
  return rules;
}

}  // namespace

const Adapter kJobAdapter{.describe = describe_job, .names = job_names, .resize = resize_job};
const Adapter kCronJobAdapter{.describe = describe_cron_job, .names = cron_job_names, .resize = resize_job};
const Adapter kJobSpecAdapter{.describe = describe_job_spec, .resize = resize_job};
const Adapter kJobSetAdapter{.describe = describe_job_set,
                             .names = job_set_names,
                             .resize = resize_job_set,
                             .check_operator = check_job_set,
                             .unused_template = unused_job_template};

}  // namespace usher
