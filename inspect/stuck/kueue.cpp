#include <fmt/format.h>

#include <array>

#include "base/shell.h"
#include "inspect/stuck/observe.h"

namespace usher::inspect::stuck {
namespace {

enum class Meaning {
  kWaits,
  kMayWait,  // Kueue does not know, or does not say, whether its turn can come
  kGated,    // until another controller lets it go
  kStopped,  // until an administrator starts its queue
  kNever,
};

struct QuotaReason {
  std::string_view reason;
  Meaning meaning;
  std::string_view detail;  // follows "its turn in the queue NAME"
};

// The reasons of QuotaReserved=False. Up to Kueue 0.19, most are written as Pending or Inadmissible.
constexpr auto kQuotaReasons = std::to_array<QuotaReason>({
    {"WaitingForQuota", Meaning::kWaits, ""},
    {"WaitingForPreemptedWorkloads", Meaning::kWaits, ", until the workloads that it preempts have stopped"},
    {"WaitingForPodsReady", Meaning::kWaits, ", until the pods of the workloads before it are ready"},
    {"Waiting", Meaning::kWaits, ", until the pods of the workloads before it are ready"},
    {"PendingEvaluation", Meaning::kMayWait, ", where Kueue has not yet tried it"},
    {"TopologyPlacementFailed", Meaning::kMayWait, ", for room in one domain of the topology"},
    {"AdmissionGated", Meaning::kGated, ""},
    {"OnHold", Meaning::kGated, ""},
    {"Suspended", Meaning::kStopped, ""},
    {"ExceedsMaxQuota", Meaning::kNever, ""},
    {"NoMatchingFlavor", Meaning::kNever, ""},
    {"Misconfigured", Meaning::kNever, ""},
});

constexpr std::string_view kQuotaIsTaken = "insufficient unused quota for ";

// Kueue gives each pod set a sentence, with a clause for each flavor and resource that did not fit.
bool is_any_flavor_only_busy(std::string_view sentence) {
  std::vector<std::string_view> busy;
  std::vector<std::string_view> too_small;
  for (const std::string_view clause : split(sentence, ',')) {
    if (says_any(clause, {"insufficient unused quota"})) busy.push_back(word_after(clause, "in flavor "));
    if (says_any(clause, {"insufficient quota"})) too_small.push_back(word_after(clause, "in flavor "));
  }
  return says_any(sentence, {"to fit", "reempt"}) ||
         std::ranges::any_of(busy, [&](std::string_view flavor) { return !contains(too_small, flavor); });
}

// Wording that is not known here counts as waiting: Kueue has many ways to say so, and adds more.
Meaning meaning_of_message(const Condition& verdict) {
  if (says_any(verdict.message, {"is inactive", "is stopped"})) return Meaning::kStopped;
  const auto says_never = [](std::string_view sentence) {
    return says_any(sentence, {"doesn't exist", "not found", "namespace doesn't match", "validation failed",
                               "LimitRange", "unavailable in ClusterQueue", "no TAS flavor"}) ||
           (says_any(sentence, {"couldn't assign flavors", "insufficient quota"}) &&
            !is_any_flavor_only_busy(sentence));
  };
  const bool never = verdict.reason == "Inadmissible" || std::ranges::any_of(split(verdict.message, ';'), says_never);
  return never ? Meaning::kNever : Meaning::kMayWait;
}

QuotaReason reason_of(const Condition& verdict) {
  const auto known = std::ranges::find(kQuotaReasons, verdict.reason, &QuotaReason::reason);
  return known != kQuotaReasons.end() ? *known : QuotaReason{verdict.reason, meaning_of_message(verdict), ""};
}

Observation observe_turn(const Member& workload, const Condition& verdict, std::string_view detail) {
  Observation turn = waiting("quota", fmt::format("its turn in the queue {}{}", quote(workload.queue), detail));
  turn.resource = word_after(verdict.message, kQuotaIsTaken);
  if (detail.empty() && !turn.resource.empty()) turn.finding.message += ", for quota of " + turn.resource;
  if (const Condition* evicted = workload.condition("Evicted"); workload.is("Evicted")) {
    turn.finding.message += fmt::format(", after Kueue evicted it ({})", evicted->reason);
    turn.since = evicted->since;
  }
  return std::move(turn).saying(verdict.message);
}

// The finding by which Kueue will never admit the Workload, or null.
const Finding* explanation_of(const Condition& verdict, Meaning meaning, const Facts& facts) {
  // A warning rests on passing state, and is no match for Kueue's word that others have the quota.
  const bool is_taken = meaning == Meaning::kMayWait && says_any(verdict.message, {kQuotaIsTaken});
  const Finding* finding = facts.predicted(Stage::kQueue, [&](const Finding& one) {
    const auto is_kueues = [](const ObjectName& name) { return name.collection->group == kKueueGroup; };
    return std::ranges::any_of(one.rests_on, is_kueues) && (one.severity == Severity::kError || !is_taken);
  });
  // Under a topology, Kueue itself looks for nodes.
  const bool lacks_nodes = verdict.reason == "TopologyPlacementFailed" || says_any(verdict.message, {"to fit"});
  return finding == nullptr && lacks_nodes && !is_taken ? facts.predicted(Stage::kNode) : finding;
}

Observation observe_quota(const Member& workload, const Facts& facts) {
  const Condition* written = workload.condition("QuotaReserved");
  const Condition verdict = written == nullptr ? Condition() : *written;
  const QuotaReason reason = reason_of(verdict);
  if (reason.meaning == Meaning::kWaits) return observe_turn(workload, verdict, reason.detail);
  if (reason.meaning == Meaning::kGated) {
    return waiting("held", fmt::format("for the controller that holds it back from the queue ({})", verdict.reason),
                   "if this lasts, ask whoever runs that controller")
        .saying(verdict.message);
  }
  if (const Finding* never = explanation_of(verdict, reason.meaning, facts))
    return Observation{State::kStuck, *never}.saying(verdict.message);
  if (reason.meaning == Meaning::kMayWait) return observe_turn(workload, verdict, reason.detail);
  const std::string& words = verdict.message.empty() ? verdict.reason : verdict.message;
  if (reason.meaning == Meaning::kStopped) {
    return stuck_at(Stage::kQueue, "not-admissible", "its queue admits nothing for now: " + words,
                    "name another queue, or ask the queue's owner when it opens again");
  }
  return stuck_at(Stage::kQueue, "not-admissible", "Kueue cannot admit it: " + words,
                  "`usher fit` shows what the queues take; or ask the queue's owner");
}

// Nothing if all its checks are ready.
std::optional<Observation> observe_checks(const Member& workload) {
  const std::vector<Condition>& checks = workload.admission_checks;
  auto check = std::ranges::find(checks, "Rejected", &Condition::status);
  const bool is_rejected = check != checks.end();
  if (!is_rejected) check = std::ranges::find_if(checks, [](const Condition& one) { return one.status != "Ready"; });
  if (check == checks.end()) return std::nullopt;
  const std::string name = "the admission check " + quote(check->type);
  Observation seen =
      is_rejected ? stuck_at(Stage::kQueue, "admission-check", name + " has rejected it", "ask whoever runs that check")
                  : waiting("admission-check", fmt::format("for {}, which is {}", name, check->status),
                            "if this lasts, ask whoever runs that check");
  seen.since = check->since;
  return std::move(seen).saying(check->message);
}

}  // namespace

std::optional<Observation> observe_kueue(const Member& workload, const Facts& facts) {
  const Condition* evicted = workload.is("Evicted") ? workload.condition("Evicted") : nullptr;
  if (workload.is("Admitted") && !workload.is_suspended && evicted == nullptr) return std::nullopt;
  std::optional<Observation> check = observe_checks(workload);
  if (check && check->state == State::kStuck) return check;
  if (workload.is_suspended) {
    Observation seen =
        stuck_at(Stage::kNone, "deactivated", "its Kueue Workload is deactivated",
                 fmt::format(R"(to queue it again: kubectl patch workloads.kueue.x-k8s.io {} -n {} --type merge )"
                             R"(-p '{{"spec":{{"active":true}}}}')",
                             shell_word(workload.name), shell_word(workload.namespace_name)));
    if (evicted == nullptr) return seen;
    seen.since = evicted->since;
    return std::move(seen).saying(evicted->message);
  }
  if (!workload.is("QuotaReserved")) return observe_quota(workload, facts);
  // It keeps its quota until its pods are gone.
  if (evicted != nullptr) return observe_turn(workload, *evicted, "");
  if (check) return check;
  const Condition* admitted = workload.condition("Admitted");
  if (admitted == nullptr || admitted->reason == "NoReservation") return std::nullopt;
  return waiting("admission-check", admitted->reason == "PendingDelayedTopologyRequests"
                                        ? "for its place in the topology; it has its quota"
                                        : "for its admission checks; it has its quota")
      .saying(admitted->message);
}

}  // namespace usher::inspect::stuck
