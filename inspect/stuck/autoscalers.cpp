#include <fmt/format.h>

#include "inspect/stuck/observe.h"

// What Karpenter and the cluster autoscaler say in a pod's events. One cluster may run both.
namespace usher::inspect::stuck {
namespace {

Observation waiting_for_provider(const Event& event) {
  return waiting("no-capacity", "for the cloud provider, which cannot give a node for it now",
                 "if this lasts, allow more instance types or zones, or ask the cluster's administrator")
      .saying(event.message);
}

Observation waiting_at_limit(const Event& event) {
  return waiting("pool-limit", "its turn for a node, since the node pool is at its limit",
                 "if this lasts, ask the cluster's administrator to raise the limit")
      .saying(event.message);
}

Observation without_pool(const Event& event) {
  return stuck_at(Stage::kNode, "no-node", "no pool can make a node for it",
                  "change its requests, selector or tolerations, or ask the cluster's administrator for such a pool")
      .saying(event.message);
}

// The event names a NodeClaim, whose own events tell whether its node comes.
Observation observe_nomination(const Event& nomination, const Facts& facts) {
  const std::string_view claim = word_after(nomination.message, "nodeclaim/");
  for (const Event& event : facts.inventory.events_of("NodeClaim", "", claim)) {
    if (event.reason == "InsufficientCapacityError") return waiting_for_provider(event);
    if (event.reason != "NodeClassNotReady") continue;
    return stuck_at(Stage::kNone, "node-class",
                    "Karpenter cannot make its node, since the pool's node class is not ready",
                    "ask the cluster's administrator")
        .saying(event.message);
  }
  return waiting("new-nodes", "for a new node, which Karpenter has asked for").saying(nomination.message);
}

std::optional<Observation> observe_karpenter(const Member& pod, const Facts& facts) {
  for (const Event& event : facts.inventory.events_of(pod.uid)) {
    if (event.reason == "Nominated") return observe_nomination(event, facts);
    if (event.reason == "InsufficientCapacityError") return waiting_for_provider(event);
    if (event.reason != "FailedScheduling" || !event.is_from_karpenter) continue;
    // The message has a clause for each NodePool, and one that is only full is enough.
    return says_any(event.message, {"exceed limits", "limits have been exhausted"}) ? waiting_at_limit(event)
                                                                                    : without_pool(event);
  }
  return std::nullopt;
}

std::optional<Observation> observe_cluster_autoscaler(const Member& pod, const Facts& facts) {
  for (const Event& event : facts.inventory.events_of(pod.uid)) {
    if (event.reason == "TriggeredScaleUp")
      return waiting("new-nodes", "for new nodes, which the autoscaler has asked for").saying(event.message);
    if (event.reason == "FailedScaleUp") return waiting_for_provider(event);
    if (event.reason != "NotTriggerScaleUp") continue;
    if (says_any(event.message, {"in backoff", "not ready for scale-up"})) return waiting_for_provider(event);
    if (!says_any(event.message, {"size reached", "limit reached"})) return without_pool(event);
    // It passes over a full group without asking whether the pod would fit there. Such a group has its nodes.
    const Finding* never = facts.predicted(Stage::kNode);
    if (never == nullptr) return waiting_at_limit(event);
    return stuck_at(Stage::kNode, "pool-limit", "a node pool is at its limit, and " + never->message, never->hint)
        .saying(event.message);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Observation> observe_autoscalers(const Member& pod, const Facts& facts) {
  std::optional<Observation> one = observe_karpenter(pod, facts);
  std::optional<Observation> other = observe_cluster_autoscaler(pod, facts);
  // One that may still make a node is enough.
  const bool other_counts = !one || (other && (one->finding.rule == "no-node" || other->finding.rule == "new-nodes"));
  return other_counts ? other : one;
}

}  // namespace usher::inspect::stuck
