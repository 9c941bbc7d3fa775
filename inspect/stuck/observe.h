#pragma once

#include <algorithm>
#include <optional>

#include "inspect/stuck/situation.h"

// Each program's way of saying that work waits or is stuck has a file of its own. They go by reasons, and by the
// wording of a message only where the program gives no better.
namespace usher::inspect::stuck {

using Chain = std::vector<const Member*>;

// Why Kueue has not admitted a Workload. Nothing if it has.
std::optional<Observation> observe_kueue(const Member& workload, const Facts& facts);
// Why a pod has no node.
Observation observe_scheduler(const Member& pod, const Facts& facts);
// What an autoscaler has said of a pod without a node. It is stuck if none would ever make one.
std::optional<Observation> observe_autoscalers(const Member& pod, const Facts& facts);
// Why a pod on a node does not run. Nothing if it does.
std::optional<Observation> observe_kubelet(const Member& pod, const Facts& facts);
// That a controller has refused the object, or cannot create a child of it.
std::optional<Observation> observe_controller(const Member& owner, const Facts& facts);
// What a controller says that it waits for. Anything that its children show is more exact.
std::optional<Observation> observe_progress(const Member& owner);
// How a workload has ended.
Observation observe_end(const Chain& chain);

// Whether the API server's refusal is for a ResourceQuota that has room once other pods end.
bool waits_for_resource_quota(std::string_view refusal);

inline Observation in_state(State state, std::string_view id, std::string message = {}, std::string hint = {}) {
  return {state, {.rule = id, .message = std::move(message), .hint = std::move(hint), .stage = Stage::kNone}};
}

// The stage is Stage::kNone for what no manifest shows beforehand, such as a crash.
inline Observation stuck_at(Stage stage, std::string_view id, std::string message, std::string hint) {
  return {State::kStuck, {.rule = id, .message = std::move(message), .hint = std::move(hint), .stage = stage}};
}

inline Observation waiting(std::string_view id, std::string message, std::string hint = {}) {
  return in_state(State::kWaiting, id, std::move(message), std::move(hint));
}

// Where a rule knows more about what the cluster shows, its message and its advice take the place of the hint.
inline Observation explained_by(const Finding* finding, Observation seen) {
  if (finding != nullptr)
    seen.finding.hint = finding->message + '\n' + (finding->hint.empty() ? seen.finding.hint : finding->hint);
  return seen;
}

inline bool says_any(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

// The word that follows `lead` in a message, without the mark that ends it. Empty if `lead` is not there.
inline std::string_view word_after(std::string_view text, std::string_view lead) {
  const std::size_t at = text.find(lead);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + lead.size());
  text = text.substr(0, text.find_first_of(", ;"));
  return text.ends_with('.') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace usher::inspect::stuck
