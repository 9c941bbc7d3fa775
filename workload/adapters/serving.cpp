// StatefulSet, DaemonSet and LeaderWorkerSet: the kinds whose pods keep running.
#include <algorithm>

#include "base/keys.h"
#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"

namespace usher {
namespace {

constexpr std::string_view kRevisionLabel = "its pods' revision label, whose hash has up to 10 characters,";
constexpr const char* kRevisionHash = "-xxxxxxxxxx";

void add_claim_templates(PodSet& pods, const Value& holder) {
  for (const Value& claim : holder["volumeClaimTemplates"].items()) {
    pods.added_volumes.push_back(claim.at("metadata.name").text());
  }
}

void describe_stateful_set(const Description& description) {
  for (PodSet& pods : description.pod_sets()) {
    add_claim_templates(pods, *pods.role);
    // Kueue makes no Workload for it until it is scaled up, so nothing depends on its size yet.
    if (pods.count == 0) pods.count.reset();
  }
}

NameRules stateful_set_names(const Owner& /*owner*/, std::size_t name_length) {
  return {{{.what = kRevisionLabel, .suffix = kRevisionHash, .certain = name_length + 2 > DerivedName().limit}}};
}

void describe_daemon_set(const Description& description) {
  for (PodSet& pods : description.pod_sets()) {
    for (const std::string_view state : {"not-ready", "unreachable", "disk-pressure", "memory-pressure", "pid-pressure",
                                         "unschedulable", "network-unavailable"}) {
      pods.tolerations.push_back({.key = "node.kubernetes.io/" + std::string(state), .op = "Exists"});
    }
  }
}

bool has_leader(const PodSet& pods) { return (*pods.role)["leaderTemplate"].is_object(); }

// The pod sets describe one group. Kueue admits each group alone.
void describe_leader_worker_set(const Description& description) {
  const Value& object = description.object();
  description.owner.volcano_queue = &object.at("metadata.annotations")[keys::kVolcanoQueue];
  for (PodSet& pods : description.pod_sets()) {
    if (pods.name == "worker" && pods.count && has_leader(pods))
      pods.count = std::max<std::int64_t>(*pods.count - 1, 0);
    const bool has_groups = object.at("spec.replicas").integer() != 0;
    pods.least_admitted = has_groups ? pods.count : 0;
    pods.runs_together = has_groups;
    add_claim_templates(pods, *pods.role);
  }
}

std::optional<Resize> resize_group(const Workload& workload, const PodSet& pods, std::int64_t most) {
  if (pods.name != "worker") return std::nullopt;
  return Resize{most, {set_number(workload, *pods.role, "size", most + (has_leader(pods) ? 1 : 0))}};
}

// The leaders' StatefulSet is always made, and the workers' only for a group that has some.
const Value* unused_worker_template(const Owner& owner, const PodSet& pods) {
  const bool has_none = pods.count == 0 || owner.object->at("spec.replicas").integer() == 0;
  return pods.name == "worker" && has_leader(pods) && has_none ? pods.pod_template : nullptr;
}

NameRules leader_worker_set_names(const Owner& owner, std::size_t /*name_length*/) {
  const std::string last_group = '-' + last_index(owner.object->at("spec.replicas"));
  return {
      {{"its Service's name", ""}, {.what = kRevisionLabel, .suffix = last_group + kRevisionHash, .certain = false}},
      true};
}

}  // namespace

const Adapter kStatefulSetAdapter{.describe = describe_stateful_set, .names = stateful_set_names};
const Adapter kDaemonSetAdapter{.describe = describe_daemon_set};
const Adapter kLeaderWorkerSetAdapter{.describe = describe_leader_worker_set,
                                      .names = leader_worker_set_names,
                                      .resize = resize_group,
                                      .check_operator = check_leader_worker_set,
                                      .unused_template = unused_worker_template};

}  // namespace usher
