#include <fmt/format.h>

#include "inspect/stuck/diagnosis.h"

namespace usher::inspect::stuck {
namespace {

std::string cluster_queue_of(const Member& workload, const ClusterView& view) {
  if (!workload.cluster_queue.empty()) return workload.cluster_queue;
  const LocalQueue* queue = view.get<LocalQueue>(workload.namespace_name).find(workload.queue);
  return queue == nullptr ? std::string() : queue->cluster_queue;
}

std::optional<Cause> cause_in_checks(const Member& workload) {
  for (const Condition& check : workload.admission_checks) {
    if (check.status == "Ready") continue;
    const bool is_final = check.status == "Rejected";
    return Cause{.state = is_final ? State::kStuck : State::kWaiting,
                 .id = "admission-check",
                 .summary = fmt::format("{}the admission check {}{}", is_final ? "" : "for ", quote(check.type),
                                        is_final ? " has rejected it" : ", which is " + check.status),
                 .words = check.message,
                 .advice = "if this lasts, ask whoever runs that check",
                 .since = check.since};
  }
  return std::nullopt;
}

Cause cause_without_quota(const Member& workload, const Facts& facts) {
  const Condition* verdict = workload.condition("QuotaReserved");
  const std::string message = verdict == nullptr ? "" : verdict->message;
  constexpr std::string_view kTaken = "insufficient unused quota for ";
  const std::size_t taken = message.find(kTaken);
  const auto says = [&](std::string_view phrase) { return message.find(phrase) != std::string::npos; };
  const Finding* never = facts.predicted({"queue", "topology"});
  if (never != nullptr && never->severity != Severity::kError &&
      (taken != std::string::npos || never->rule == "queue/redirected"))
    never = nullptr;
  // If one flavor lacks only unused quota, the workload gets its turn whatever the others lack.
  const bool can_pass = message.empty() || taken != std::string::npos || says("to fit") || says("reempt") ||
                        says("PodsReady") || says("waiting") || says("Waiting");
  if (never != nullptr) {
    Cause cause = cause_from(*never);
    cause.words = message;
    return cause;
  }
  if (!can_pass) {
    return {.id = "not-admissible",
            .summary = "Kueue cannot admit it: " + message,
            .advice = "`usher fit` shows what the queues take; or ask the queue's owner"};
  }
  Cause cause{.state = State::kWaiting,
              .id = "quota",
              .summary = "its turn in the queue " + quote(workload.queue),
              .words = message};
  cause.cluster_queue = cluster_queue_of(workload, facts.view);
  if (taken != std::string::npos) {
    const std::size_t name = taken + kTaken.size();
    cause.resource = message.substr(name, message.find(' ', name) - name);
    cause.summary += ", for quota of " + cause.resource;
  }
  return cause;
}

std::string holders_text(std::vector<std::pair<Quantity, const Member*>> holders, std::string_view resource) {
  std::ranges::stable_sort(holders, std::greater(), [](const auto& holder) { return holder.first; });
  std::vector<std::string> names;
  names.reserve(holders.size());
  for (const auto& [amount, member] : holders) {
    names.push_back(fmt::format("{} {}/{}{}", member->kind->name, member->namespace_name, member->name,
                                resource.empty() ? "" : fmt::format(" ({})", amount.text())));
  }
  return fmt::format("{} is held by {}", resource.empty() ? "the quota" : printable(resource),
                     list_of(views_of(names), 5));
}

}  // namespace

std::optional<Cause> cause_in_queue(const Member& workload, const Facts& facts) {
  if (workload.is("Admitted") && !workload.is_suspended) return std::nullopt;
  std::optional<Cause> check = cause_in_checks(workload);
  if (check && (workload.is("QuotaReserved") || check->state == State::kStuck)) return check;
  if (workload.is_suspended) {
    const Condition* evicted = workload.condition("Evicted");
    return Cause{.id = "deactivated",
                 .summary = "its Kueue Workload is deactivated",
                 .words = evicted == nullptr ? "" : evicted->message,
                 .advice = "set spec.active to true in " + workload.title()};
  }
  if (workload.is("QuotaReserved")) return std::nullopt;
  return cause_without_quota(workload, facts);
}

std::vector<std::string> describe_turn(const Cause& cause, const Facts& facts) {
  if (cause.state != State::kWaiting || cause.member == nullptr || (cause.id != "quota" && cause.resource.empty()))
    return {};
  const Member& own = *cause.member;
  std::vector<std::pair<Quantity, const Member*>> holders;
  std::int64_t ahead = 0;
  for (const Member& other : facts.inventory.members()) {
    if (other.kind != own.kind || other.is_finished || other.uid == own.uid) continue;
    if (own.is_kueue_workload()) {
      const bool shares_queue = cause.cluster_queue.empty()
                                    ? other.namespace_name == own.namespace_name && other.queue == own.queue
                                    : cluster_queue_of(other, facts.view) == cause.cluster_queue;
      if (!shares_queue || other.is_suspended) continue;
    }
    const Quantity amount = amount_of(other.requests, cause.resource);
    const bool holds = !other.cluster_queue.empty() || !other.node.empty();
    if (holds && (cause.resource.empty() || !amount.is_zero())) holders.emplace_back(amount, &other);
    ahead += !holds && std::pair(-other.priority, other.created) < std::pair(-own.priority, own.created) ? 1 : 0;
  }
  std::vector<std::string> lines{holders.empty() ? "nothing that usher has read holds it"
                                                 : holders_text(std::move(holders), cause.resource)};
  if (own.is_kueue_workload())
    lines.push_back(count_of(ahead, "workload") + (ahead == 1 ? " waits" : " wait") + " ahead of it");
  return lines;
}

}  // namespace usher::inspect::stuck
