#include <fmt/core.h>

#include "workload/adapters/adapter.h"
#include "workload/adapters/demands.h"

namespace usher {
namespace {

// LeaderWorkerSet puts each template into a StatefulSet as it is.
void check_lasting_template(const Value& spec, Report& report) {
  const Value& policy = spec["restartPolicy"];
  if (policy.text() == "Never" || policy.text() == "OnFailure") {
    forbid(Severity::kError, policy, "these pods come from a StatefulSet, so their restartPolicy must be Always",
           report);
  }
  if (spec["activeDeadlineSeconds"].is_set()) {
    forbid(Severity::kError, spec["activeDeadlineSeconds"],
           "these pods come from a StatefulSet, so they cannot have a deadline", report);
  }
}

void check_subgroups(const Value& group, const Value& annotations, std::int64_t size, Report& report) {
  const Value& policy = group["subGroupPolicy"];
  if (const Value& exclusive = annotations["leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology"];
      exclusive.exists() && !policy.is_set()) {
    forbid(Severity::kError, exclusive, "this annotation needs a subGroupPolicy", report);
  }
  const Value& field = policy["subGroupSize"];
  const Count each = field.integer();
  const bool counts_leader = policy["subGroupPolicyType"].text() != "LeaderExcluded";
  if (!each || (*each >= 1 && *each <= size && ((size - 1) % *each == 0 || (counts_leader && size % *each == 0))))
    return;
  report.error(field,
               counts_leader ? fmt::format("subGroupSize must divide the group's size, {}, or one less", size)
                             : fmt::format("subGroupSize must divide the group's {} workers", size - 1),
               "change it, or the group's size");
}

// How many of `replicas` a number or a percentage stands for. Nothing if it is neither.
Count share_of(const Value& amount, std::int64_t replicas, bool rounds_up) {
  if (!amount.text().ends_with('%')) return amount.integer();
  const Count percent = parse_integer(amount.text().substr(0, amount.text().size() - 1));
  if (!percent || *percent > 100 || *percent < 0) return std::nullopt;
  return ((*percent * replicas) + (rounds_up ? 99 : 0)) / 100;
}

void check_rollout(const Value& spec, Report& report) {
  const Value& rollout = spec.at("rolloutStrategy.rollingUpdateConfiguration");
  const std::int64_t replicas = count_in(spec["replicas"], 1).value_or(0);
  const Value& unavailable = rollout["maxUnavailable"];
  const Value& surge = rollout["maxSurge"];
  demand_at_least(Severity::kError, rollout["partition"], 0, report);
  for (const Value* amount : {&unavailable, &surge}) {
    if (!amount->is_set() || share_of(*amount, replicas, false) >= 0) continue;
    report.error(*amount, fmt::format("{} is {}, and must be a number of groups, or up to 100%", amount->key(),
                                      quote(amount->text())));
    report.write(*amount, 1);
  }
  if (replicas > 0 && share_of(unavailable, replicas, false) == 0 &&
      (!surge.is_set() || share_of(surge, replicas, true) == 0)) {
    report.error(unavailable, "maxUnavailable and maxSurge both come to 0 groups, so no update could proceed");
    report.write(unavailable, 1);
  }
}

}  // namespace

void check_leader_worker_set(const Workload& workload, const Owner& owner, Report& report) {
  const Value& spec = (*owner.object)["spec"];
  const Value& group = spec["leaderWorkerTemplate"];
  for (const PodSet& pods : workload.pod_sets_of(owner)) {
    if (kLeaderWorkerSetAdapter.unused_template(owner, pods) == nullptr) check_lasting_template(*pods.spec, report);
  }
  if (const Count size = count_in(group["size"], 1); size > 0) {
    check_subgroups(group, owner.object->at("metadata.annotations"), *size, report);
  } else if (group["size"].integer()) {
    report.error(group["size"], "a group has its leader at least, so its size is 1 or more");
    report.write(group["size"], 1);
  }
  demand_at_least(Severity::kError, spec["replicas"], 0, report);
  check_rollout(spec, report);
}

}  // namespace usher
