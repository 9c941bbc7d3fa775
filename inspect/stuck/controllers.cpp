#include <fmt/format.h>

#include <array>

#include "base/shell.h"
#include "inspect/stuck/observe.h"
#include "workload/status.h"

// What Kubernetes' own controllers and the operators say of the objects that they manage. Their signs of refusal and
// failure are in workload/kinds.yaml.
namespace usher::inspect::stuck {
namespace {

// The phases and reasons by which an operator waits, each with what for.
constexpr auto kProgress = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Initializing", "for its cluster to come up"},
    {"Retrying", "for its operator to try it again"},
    {"PENDING_RERUN", "for its operator to try it again"},
    {"RESUMING", "for its operator to resume it"},
    {"SUBMITTED", "for its driver to start"},
    {"Waiting", "for you to submit the job to its cluster"},
    {"ExceededResourceQuota", "its turn for the namespace's ResourceQuota"},
    {"InOrderStartupPolicyInProgress", "for its earlier Jobs to be ready"},
});

// The latest event that shows this state, unless a younger child shows that the obstacle is gone.
const Event* current_event(const Member& owner, usher::State state, const Facts& facts) {
  const std::span<const Event> events = facts.inventory.events_of(owner.uid);
  const auto event =
      std::ranges::find_if(events, [&](const Event& one) { return state_of_event(*owner.kind, one.reason) == state; });
  if (event == events.end()) return nullptr;
  const auto came_later = [&](const Member* child) {
    return child->created > event->time && !child->is_kueue_workload();
  };
  return std::ranges::any_of(facts.inventory.children_of(owner), came_later) ? nullptr : &*event;
}

Observation refusal_of_object(std::string_view reason, std::string_view message) {
  return stuck_at(Stage::kObject, "invalid",
                  fmt::format("its operator has refused it ({}){}{}", reason, message.empty() ? "" : ": ", message),
                  "correct the manifest as the message says, and submit it again");
}

Observation refusal_of_child(std::string_view reason, std::string_view message, const Facts& facts) {
  const bool is_of_pod = reason == "FailedCreate" || reason.ends_with("Pod");
  // What comes before these holds a name that differs from pod to pod.
  for (const std::string_view lead : {"is forbidden: ", "is invalid: ", "Error creating: "}) {
    if (const std::size_t at = message.find(lead); is_of_pod && at != std::string_view::npos)
      message.remove_prefix(at + lead.size());
  }
  if (waits_for_resource_quota(message))
    return waiting("resource-quota", fmt::format("its turn for the namespace's ResourceQuota: {}", message));
  const bool is_name_taken = reason == "ErrResourceExists";
  const Observation seen =
      stuck_at(Stage::kPodCreation, "refused",
               is_of_pod ? fmt::format("its pods are refused at creation: {}", message)
                         : fmt::format("its operator cannot create what it needs ({}): {}", reason, message),
               is_name_taken ? "give it another name, or delete the object that has this one"
                             : "change the manifest as the message says, or ask whoever owns that policy");
  const Finding* finding = facts.predicted(Stage::kPodCreation);
  return is_name_taken ? seen : explained_by(finding != nullptr ? finding : facts.predicted(Stage::kObject), seen);
}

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

// "MESSAGE (REASON)", or as much of that as the controller gives.
std::string failure_text(const Member& top) {
  if (top.reason.empty() || lower(top.reason) == "failed") return top.message;
  return top.message.empty() ? top.reason : fmt::format("{} ({})", top.message, top.reason);
}

}  // namespace

bool waits_for_resource_quota(std::string_view refusal) {
  const Resources limits = amounts_after(refusal, "limited: ");
  const auto is_above_limit = [&](const Resource& asked) { return asked.amount > amount_of(limits, asked.name); };
  return !limits.empty() && std::ranges::none_of(amounts_after(refusal, "requested: "), is_above_limit);
}

std::optional<Observation> observe_controller(const Member& owner, const Facts& facts) {
  if (owner.is_refused)
    return explained_by(facts.predicted(Stage::kObject), refusal_of_object(owner.reason, owner.message));
  if (const Event* event = current_event(owner, usher::State::kRefused, facts))
    return explained_by(facts.predicted(Stage::kObject), refusal_of_object(event->reason, event->message));
  if (owner.is_suspended || owner.is_scaled_to_zero) return std::nullopt;
  if (const Event* event = current_event(owner, usher::State::kChildRefused, facts))
    return refusal_of_child(event->reason, event->message, facts);
  const Condition* failure = owner.condition("ReplicaFailure");
  if (!owner.is("ReplicaFailure") || says_any(failure->reason, {"Delete"})) return std::nullopt;
  return refusal_of_child(failure->reason, failure->message, facts);
}

std::optional<Observation> observe_progress(const Member& owner) {
  for (const auto& [reason, message] : kProgress) {
    const bool holds = std::ranges::any_of(owner.conditions, [reason = reason](const Condition& condition) {
      return condition.reason == reason && (condition.status != "False" || condition.type == "Ready");
    });
    if (holds || owner.phase == reason) return waiting("operator", std::string(message));
  }
  return std::nullopt;
}

Observation observe_end(const Chain& chain) {
  const Member& top = *chain.front();
  if (top.is_being_deleted) return in_state(State::kBeingDeleted, "deleted");
  if (!top.has_failed) return in_state(State::kFinished, "finished");
  if (top.is_refused) return {State::kFailed, refusal_of_object(top.reason, top.message).finding};
  std::string message = failure_text(top);
  for (const Member* member : chain) {
    for (const ContainerState& container : member->containers) {
      if (container.last_exit.empty()) continue;
      return in_state(State::kFailed, "failed",
                      fmt::format("{}{}the container {} ended with {}", message, message.empty() ? "" : "; ",
                                  quote(container.name), container.last_exit),
                      fmt::format("read its log: kubectl logs -n {} {} -c {}", shell_word(member->namespace_name),
                                  shell_word(member->name), shell_word(container.name)));
    }
  }
  return in_state(State::kFailed, "failed", std::move(message),
                  std::ranges::any_of(chain, &Member::is_pod) ? "read the logs of its pods, and submit it again"
                                                              : "no pod is left to tell more; submit it again");
}

}  // namespace usher::inspect::stuck
