#include "inspect/stuck/situation.h"

#include <fmt/format.h>

#include "inspect/stuck/observe.h"

namespace usher::inspect::stuck {
namespace {

// An operator that runs has written a status well within this time.
constexpr Seconds kTimeForOperator = 120;

// A gang scheduler writes on the PodGroup, and may leave the pods unmarked.
std::optional<Observation> observe_pod_group(const Member& group, const Facts& facts) {
  if (group.phase == "Running" || !group.is("Unschedulable")) return std::nullopt;
  const Finding* never = facts.predicted(Stage::kQueue);
  if (never == nullptr) never = facts.predicted(Stage::kNode);
  return (never != nullptr ? Observation{State::kStuck, *never}
                           : waiting("gang", "its turn, until the whole gang fits"))
      .saying(group.condition("Unschedulable")->message);
}

std::optional<Observation> observe(const Member& member, const Facts& facts) {
  if (member.is_kueue_workload()) return observe_kueue(member, facts);
  if (member.is_pod()) return member.node.empty() ? observe_scheduler(member, facts) : observe_kubelet(member, facts);
  return member.kind->makes_no_pods ? observe_pod_group(member, facts) : observe_controller(member, facts);
}

// The MPI operator writes nothing on a job that it refuses, and its event expires.
bool is_passed_over_by_operator(const Member& top, const Facts& facts) {
  return top.kind->pods_run_together && !top.kind->is_built_into_kubernetes() && !top.has_status && !top.has_schedule &&
         facts.now - top.created > kTimeForOperator;
}

// `field` is the key that holds the workload.
Observation suspended_by_hand(const std::string& field) {
  std::string hint = fmt::format("to resume it, remove {}", quote(field));
  if (field == "suspend") hint = "set suspend to false";
  if (field == "phase") hint = "resume it with its operator's own command";
  return in_state(State::kSuspended, "suspended", "by hand, and no queue will resume it", hint);
}

// For a workload of which no pod, Workload or event tells anything.
Observation observe_absence(const Chain& chain, const Facts& facts) {
  const Member& top = *chain.front();
  const bool has_workload = std::ranges::any_of(chain, &Member::is_kueue_workload);
  const bool kueue_may_resume = top.reason == "suspend" && !top.has_schedule && (has_workload || !top.queue.empty());
  if (top.is_suspended && !kueue_may_resume) return suspended_by_hand(top.reason);
  if (top.kind->is_run_by_others) return in_state(State::kIdle, "no-pods", "it is a template, which other objects run");
  if (top.is("Ready")) return in_state(State::kIdle, "no-pods", "its operator calls it ready, and usher finds no pods");
  if (!top.is_suspended && !facts.inventory.sees_pods_of(*top.kind))
    return in_state(State::kIdle, "pods-unread", "usher may not read its children, so it cannot tell whether it runs");
  const std::optional<Observation> progress = observe_progress(top);
  // An operator that is at work on the object has accepted it, whatever the rules expect.
  const Finding* obstacle = first_obstacle(facts.prediction);
  if (obstacle != nullptr && (!progress || obstacle->stage != Stage::kObject)) return {State::kStuck, *obstacle};
  if (top.is_suspended && !has_workload && facts.inventory.kueue_workloads() != Inventory::Sight::kNothing) {
    return stuck_at(Stage::kQueue, "no-kueue-workload", "it is suspended, and Kueue has no Workload for it",
                    "ask the cluster's administrator whether Kueue runs, and manages this kind in this namespace");
  }
  if (top.is_suspended) return waiting("quota", "for Kueue to resume it");
  if (progress) return *progress;
  if (is_passed_over_by_operator(top, facts)) {
    return stuck_at(Stage::kObject, "no-operator",
                    "its operator has written no status on it: either it has refused the object, or it does not run",
                    "ask the cluster's administrator what the operator's log says");
  }
  return in_state(State::kIdle, "no-pods",
                  fmt::format("it has no pods {}, and usher sees no reason why it cannot start",
                              top.has_schedule ? "until its next run" : "now"));
}

void add_devices(Resources& total, const Resources& requests) {
  for (const Resource& resource : requests) {
    if (resource.name.find('/') != std::string::npos && !resource.amount.is_zero())
      merge(total, resource.name, resource.amount, Merge::kAdd);
  }
}

void count_pods_and_devices(const Chain& chain, Situation& situation) {
  Resources reserved;
  for (const Member* member : chain) {
    if (member->is_finished) continue;
    if (member->is_kueue_workload())
      add_devices(member->cluster_queue.empty() ? situation.awaited : reserved, member->requests);
    if (!member->is_pod()) continue;
    ++situation.pods;
    if (member->gates.empty()) add_devices(member->node.empty() ? situation.awaited : situation.held, member->requests);
  }
  merge(situation.held, reserved, Merge::kLarger);
}

// All the objects that show the same thing make one observation.
void add_observation(Observation seen, const Member& member, std::vector<Observation>& observations) {
  const auto same = std::ranges::find_if(observations, [&](const Observation& known) {
    return known.finding.rule == seen.finding.rule && known.state == seen.state;
  });
  if (same != observations.end()) {
    ++same->objects;
    return;
  }
  seen.member = &member;
  if (seen.since == 0) seen.since = member.created;
  observations.push_back(std::move(seen));
}

std::vector<Observation> observe_all(const Chain& chain, const Facts& facts, std::int64_t& running_pods) {
  std::vector<Observation> observations;
  bool group_has_spoken = false;
  for (const Member* member : chain) {
    if (member->is_finished || member->is_being_deleted) continue;
    if (std::optional<Observation> seen = observe(*member, facts)) {
      group_has_spoken = group_has_spoken || member->kind->makes_no_pods;
      add_observation(std::move(*seen), *member, observations);
    } else if (member->is_pod()) {
      ++running_pods;
    }
  }
  if (group_has_spoken)
    std::erase_if(observations, [](const Observation& seen) { return seen.finding.rule == "no-scheduler"; });
  std::ranges::stable_sort(observations, {}, &Observation::state);
  // Kueue's gate on a pod only repeats what its Workload says.
  if (observations.size() > 1 && observations.front().member->is_kueue_workload()) {
    std::erase_if(observations, [](const Observation& seen) {
      return seen.finding.rule == "gate" && seen.state == State::kStarting;
    });
  }
  return observations;
}

}  // namespace

const Finding* Facts::predicted(Stage stage, const std::function<bool(const Finding&)>& counts) const {
  for (const std::vector<Finding>* findings : {&prediction.findings, &prediction.later_findings}) {
    const auto found = std::ranges::find_if(
        *findings, [&](const Finding& finding) { return finding.stage == stage && (!counts || counts(finding)); });
    if (found != findings->end()) return &*found;
  }
  return nullptr;
}

Situation situation_of(const Member& top, const Facts& facts) {
  const Chain chain = facts.inventory.chain_of(top);
  if (top.is_finished || top.is_being_deleted) return {{observe_end(chain)}};
  Situation situation;
  count_pods_and_devices(chain, situation);
  if (top.is_scaled_to_zero && situation.pods == 0)
    return {{in_state(State::kIdle, "no-pods", "it is scaled to zero replicas")}};
  std::vector<Observation>& observations = situation.observations;
  observations = observe_all(chain, facts, situation.running_pods);
  // Pods that take turns are no fault.
  if (situation.running_pods > 0 && (observations.empty() || observations.front().state != State::kStuck)) {
    observations.insert(observations.begin(), in_state(State::kRunning, "running"));
    if (std::optional<Observation> progress = observe_progress(top)) add_observation(*progress, top, observations);
  }
  if (observations.empty()) observations.push_back(observe_absence(chain, facts));
  if (observations.front().since == 0) observations.front().since = top.created;
  return situation;
}

bool Situation::needs_action() const {
  return main().state == State::kStuck || main().state == State::kSuspended || main().state == State::kFailed;
}

}  // namespace usher::inspect::stuck
