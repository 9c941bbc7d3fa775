// Volcano's Job and CronJob, and the PodGroups of Volcano and of the coscheduling plugin.
#include <fmt/core.h>

#include "base/names.h"
#include "base/nearest_valid.h"
#include "workload/adapters/adapter.h"

namespace usher {
namespace {

const Value& volcano_job_spec(const Owner& owner) {
  const std::string_view tasks = owner.kind->sites.front().role;
  return owner.object->at(tasks.substr(0, tasks.rfind('.')));
}

void describe_volcano_job(const Description& description) {
  Owner& owner = description.owner;
  const Value& spec = volcano_job_spec(owner);
  owner.runs_on_a_schedule = spec.parent() != owner.object;
  owner.default_scheduler = "volcano";
  owner.volcano_queue = &spec["queue"];
  owner.volcano_spec = &spec;
  owner.gang = {.minimum = &spec["minAvailable"], .all_by_default = true};
  for (PodSet& pods : description.pod_sets()) {
    pods.gang_minimum = &(*pods.role)["minAvailable"];
    const Value& policy = (*pods.role)["partitionPolicy"];
    const Count partitions = count_in(policy["minPartitions"], 0);
    if (partitions == 0) continue;
    pods.default_gang_minimum = partitions.value_or(1) * count_in(policy["partitionSize"], 1).value_or(1);
  }
}

NameRules volcano_names(const Owner& owner, std::size_t /*name_length*/) {
  NameRules rules;
  for (const Value& task : (*owner.object)["spec"]["tasks"].items()) {
    rules.derived.push_back(
        {"the name of its last pod", fmt::format("-{}-{}", task["name"].string(), last_index(task["replicas"]))});
  }
  return rules;
}

void check_volcano_job(const Workload& /*workload*/, const Owner& owner, Report& report) {
  const Value& tasks = volcano_job_spec(owner)["tasks"];
  check_unique(tasks, "name", "task", report);
  for (const Value& task : tasks.items()) {
    const Value& name = task["name"];
    const std::string_view cause = name.string().empty() ? "" : dns_label_error(name.text());
    if (cause.empty()) continue;
    report.error(name, fmt::format("the task name {} {}", quote(name.text()), cause));
    report.write(name, nearest_dns_label(name.text()));
  }
}

void describe_pod_group(const Description& description) {
  Owner& owner = description.owner;
  const Value& spec = description.object()["spec"];
  owner.gang = {.minimum = &spec["minMember"], .resources = &spec["minResources"]};
  if (owner.kind->group != "scheduling.volcano.sh") return;
  owner.volcano_queue = &spec["queue"];
  owner.volcano_spec = &spec;
}

}  // namespace

const Adapter kVolcanoJobAdapter{
    .describe = describe_volcano_job, .names = volcano_names, .check_operator = check_volcano_job};
const Adapter kPodGroupAdapter{.describe = describe_pod_group};

}  // namespace usher
