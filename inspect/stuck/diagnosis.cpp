#include "inspect/stuck/diagnosis.h"

#include <fmt/format.h>

#include <array>

#include "validators/rule.h"

namespace usher::inspect::stuck {
namespace {

using Chain = std::vector<const Member*>;

// From "requested: cpu=9,pods=1, used: cpu=0,pods=0, limited: cpu=4,pods=5".
Resources amounts_after(std::string_view message, std::string_view word) {
  Resources amounts;
  const std::size_t at = message.find(word);
  if (at == std::string_view::npos) return amounts;
  message.remove_prefix(at + word.size());
  for (const std::string_view entry : split(message.substr(0, message.find(' ')), ',')) {
    const std::size_t mark = entry.find('=');
    const auto amount = mark == std::string_view::npos ? std::nullopt : Quantity::parse(entry.substr(mark + 1));
    if (amount) amounts.push_back({std::string(entry.substr(0, mark)), *amount});
  }
  return amounts;
}

// The controller could not create a child.
std::optional<Cause> cause_in_creation(const Member& owner, const Facts& facts) {
  if (owner.is_suspended) return std::nullopt;
  const Event* event = nullptr;
  for (const std::string_view reason :
       {"FailedCreate", "FailedCreatePod", "FailedToCreateHeadPod", "FailedToCreateWorkerPod", "JobCreationFailed"}) {
    if (event == nullptr) event = facts.inventory.event(owner, reason);
  }
  // A child that is younger than the event shows that the obstacle is gone.
  const auto came_later = [&](const Member* child) { return child->created > event->time; };
  const bool is_current = event != nullptr && std::ranges::none_of(facts.inventory.children_of(owner), came_later);
  if (!is_current && !owner.is("ReplicaFailure")) return std::nullopt;
  std::string_view message = is_current ? event->message : owner.condition("ReplicaFailure")->message;
  // What comes before it holds a name that differs from pod to pod.
  for (const std::string_view lead : {"is forbidden: ", "is invalid: ", "Error creating: "}) {
    if (const std::size_t at = message.find(lead); at != std::string_view::npos)
      message.remove_prefix(at + lead.size());
  }
  const Resources limits = amounts_after(message, "limited: ");
  const auto is_above_limit = [&](const Resource& asked) { return asked.amount > amount_of(limits, asked.name); };
  if (!limits.empty() && std::ranges::none_of(amounts_after(message, "requested: "), is_above_limit)) {
    return Cause{.state = State::kWaiting,
                 .id = "resource-quota",
                 .summary = fmt::format("its turn for the namespace's ResourceQuota: {}", message)};
  }
  const Finding* finding = facts.predicted({"pod", "structure"});
  return Cause{.id = "refused",
               .summary = fmt::format("its pods are refused at creation: {}", message),
               .advice = finding != nullptr
                             ? finding->hint
                             : "change the pod template as the message says, or ask whoever owns that policy"};
}

// A gang scheduler writes on the PodGroup, and may leave the pods unmarked.
std::optional<Cause> cause_in_pod_group(const Member& group, const Facts& facts) {
  if (group.phase == "Running" || !group.is("Unschedulable")) return std::nullopt;
  const Finding* never = facts.predicted({"gang", "queue", "node"});
  Cause cause = never != nullptr
                    ? cause_from(*never)
                    : Cause{.state = State::kWaiting, .id = "gang", .summary = "its turn, until the whole gang fits"};
  cause.words = group.condition("Unschedulable")->message;
  return cause;
}

Cause cause_of_end(const Chain& chain) {
  const Member& top = *chain.front();
  if (top.is_being_deleted) return {.state = State::kBeingDeleted, .id = "deleted"};
  if (!top.has_failed) return {.state = State::kFinished, .id = "finished"};
  Cause cause{.state = State::kFailed, .id = "failed", .advice = "read the logs of its pods, and submit it again"};
  if (const Condition* failed = top.condition("Failed"))
    cause.summary = fmt::format("{} ({})", failed->message, failed->reason);
  for (const Member* member : chain) {
    for (const ContainerState& container : member->containers) {
      if (container.last_exit.empty()) continue;
      cause.summary += fmt::format("{}the container {} ended with {}", cause.summary.empty() ? "" : "; ",
                                   quote(container.name), container.last_exit);
      cause.advice = fmt::format("read its log: kubectl logs -n {} {} -c {}", member->namespace_name, member->name,
                                 container.name);
      return cause;
    }
  }
  return cause;
}

// For a workload of which nothing has come so far.
Cause cause_without_evidence(const Chain& chain, const Facts& facts) {
  const Member& top = *chain.front();
  const bool has_workload = std::ranges::any_of(chain, &Member::is_kueue_workload);
  if (top.is_suspended && top.queue.empty() && !has_workload) {
    return {.state = State::kSuspended,
            .id = "suspended",
            .summary = "by hand, and no queue will resume it",
            .advice = "set suspend to false"};
  }
  // Many warnings say nothing about whether the work starts.
  const bool is_refused = facts.decision.verdict == Verdict::kDeny;
  if (const Finding* finding = is_refused ? facts.decision.findings.data()
                                          : facts.predicted({"node", "gang", "queue/stopped", "label/no-such-node"})) {
    return cause_from(*finding);
  }
  if (top.is_suspended && !has_workload && facts.inventory.knows_kueue_workloads()) {
    return {.id = "no-kueue-workload",
            .summary = "it is suspended, and Kueue has no Workload for it",
            .advice = "ask the cluster's administrator whether Kueue runs, and manages this kind in this namespace"};
  }
  if (top.is_suspended) return {.state = State::kWaiting, .id = "quota", .summary = "for Kueue to resume it"};
  return {.state = State::kIdle,
          .id = "no-pods",
          .summary = "it has no pods now, and usher sees no reason why it cannot start"};
}

void add_devices(Resources& total, const Resources& requests) {
  for (const Resource& resource : requests) {
    if (resource.name.find('/') != std::string::npos && !resource.amount.is_zero())
      merge(total, resource.name, resource.amount, Merge::kAdd);
  }
}

void count_pods_and_devices(const Chain& chain, Diagnosis& diagnosis) {
  Resources reserved;
  for (const Member* member : chain) {
    if (member->is_finished) continue;
    if (member->is_kueue_workload())
      add_devices(member->cluster_queue.empty() ? diagnosis.awaited : reserved, member->requests);
    if (!member->is_pod()) continue;
    ++diagnosis.pods;
    if (member->gates.empty()) add_devices(member->node.empty() ? diagnosis.awaited : diagnosis.held, member->requests);
  }
  merge(diagnosis.held, reserved, Merge::kLarger);
}

std::optional<Cause> cause_in(const Member& member, const Facts& facts) {
  if (member.is_pod()) return cause_in_pod(member, facts);
  if (member.is_kueue_workload()) return cause_in_queue(member, facts);
  return member.kind->makes_no_pods ? cause_in_pod_group(member, facts) : cause_in_creation(member, facts);
}

}  // namespace

const Finding* Facts::predicted(std::initializer_list<std::string_view> patterns) const {
  const auto found = std::ranges::find_if(decision.findings, [&](const Finding& finding) {
    return finding.stage != Stage::kBusyCluster && std::ranges::any_of(patterns, [&](std::string_view pattern) {
             return validators::names_rule(pattern, finding.rule);
           });
  });
  return found == decision.findings.end() ? nullptr : &*found;
}

Cause cause_from(const Finding& finding) {
  return {.id = std::string(finding.rule), .summary = finding.message, .advice = finding.hint};
}

Diagnosis diagnose(const Member& top, const Facts& facts) {
  const Chain chain = facts.inventory.chain_of(top);
  Diagnosis diagnosis;
  if (top.is_finished || top.is_being_deleted) return {{cause_of_end(chain)}};
  count_pods_and_devices(chain, diagnosis);
  std::vector<Cause>& causes = diagnosis.causes;
  for (const Member* member : chain) {
    if (member->is_finished || member->is_being_deleted) continue;
    std::optional<Cause> cause = cause_in(*member, facts);
    diagnosis.running_pods += member->is_pod() && !cause ? 1 : 0;
    if (!cause) continue;
    const auto same = std::ranges::find_if(
        causes, [&](const Cause& known) { return known.id == cause->id && known.state == cause->state; });
    if (same != causes.end()) {
      ++same->objects;
      continue;
    }
    cause->member = member;
    cause->witness = member->title();
    if (cause->since == 0) cause->since = member->created;
    causes.push_back(std::move(*cause));
  }
  if (std::ranges::count(causes, "gang", &Cause::id) > 0)
    std::erase_if(causes, [](const Cause& cause) { return cause.id == "no-scheduler"; });
  std::ranges::stable_sort(causes, {}, &Cause::state);
  // Pods that take turns are no fault.
  if (diagnosis.running_pods > 0 && (causes.empty() || causes.front().state != State::kStuck)) {
    causes.insert(causes.begin(), {.state = State::kRunning, .id = "running"});
  }
  if (causes.empty()) causes.push_back(cause_without_evidence(chain, facts));
  if (causes.front().since == 0) causes.front().since = top.created;
  return diagnosis;
}

bool Diagnosis::needs_action() const {
  return main().state == State::kStuck || main().state == State::kSuspended || main().state == State::kFailed;
}

std::string Diagnosis::headline() const {
  const Cause& cause = main();
  const std::string summary = printable(cause.summary);
  const std::string running = fmt::format("{} of {}", running_pods, count_of(pods, "pod"));
  if (cause.state == State::kRunning) return fmt::format("running ({})", running);
  if (running_pods > 0) return fmt::format("partly running ({}); the rest is stuck: {}", running, summary);
  const bool reads_on = cause.state == State::kWaiting || cause.state == State::kSuspended;
  return fmt::format("{}{}{}", name_of(cause.state), summary.empty() ? "" : (reads_on ? " " : ": "), summary);
}

}  // namespace usher::inspect::stuck
