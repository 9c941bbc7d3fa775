#include <fmt/format.h>

#include "inspect/stuck/observe.h"

// kube-scheduler gives every refusal the reason Unschedulable, so here only the message tells.
namespace usher::inspect::stuck {
namespace {

// The default scheduler marks a pod well within this time.
constexpr Seconds kTimeForScheduler = 30;

bool has_default_scheduler(const Member& pod) { return pod.scheduler.empty() || pod.scheduler == "default-scheduler"; }

// The scheduler's verdict without its thoughts on preemption.
std::string_view gist_of(std::string_view message) {
  std::size_t end = std::string_view::npos;
  for (const std::string_view rest : {" no new claims", " still not schedulable", " preemption:", ". not found"})
    end = std::min(end, message.find(rest));
  message = trim(message.substr(0, end));
  return message.ends_with('.') || message.ends_with(',') ? message.substr(0, message.size() - 1) : message;
}

// The rules' finding about an object that the pod needs, or null.
const Finding* naming(std::string_view name, const Facts& facts) {
  return facts.predicted(Stage::kPodCreation,
                         [&](const Finding& finding) { return says_any(finding.message, {quote(name)}); });
}

Observation observe_volume_claims(const Member& pod, const std::string& verdict, const Facts& facts) {
  Observation seen = stuck_at(Stage::kPodCreation, "claim",
                              fmt::format("a PersistentVolumeClaim ({}) is missing or does not bind",
                                          list_of(views_of(pod.volume_claims))),
                              "create the claim, or check its storageClassName and size")
                         .saying(std::string(gist_of(verdict)));
  for (const std::string& claim : pod.volume_claims) {
    const std::string name = "the PersistentVolumeClaim " + quote(claim);
    const std::span<const Event> events = facts.inventory.events_of("PersistentVolumeClaim", pod.namespace_name, claim);
    if (says_any(verdict, {quote(claim) + " not found"})) {
      seen.finding.message = name + " does not exist";
      seen.finding.hint = "create it in this namespace, or correct claimName";
    } else if (!events.empty() && events.front().reason != "ProvisioningSucceeded") {
      seen.finding.message = fmt::format("{} does not bind: {}", name, events.front().message);
      seen.finding.hint = "check its storageClassName and size";
    } else {
      continue;
    }
    return explained_by(naming(claim, facts), seen);
  }
  return seen;
}

// The scheduler does not look at a pod until all its ResourceClaims exist.
Observation observe_resource_claims(const Member& pod, const Facts& facts) {
  const bool lacks_own = !pod.claim_templates.empty();
  if (const Event* event = facts.inventory.event(pod, "FailedResourceClaimCreation"); event != nullptr && lacks_own) {
    if (waits_for_resource_quota(event->message))
      return waiting("resource-quota", "its turn for the namespace's ResourceQuota").saying(event->message);
    const auto named = std::ranges::find_if(pod.claim_templates, [&](const std::string& name) {
      return says_any(event->message, {quote(name) + " not found"});
    });
    const bool lacks_template = named != pod.claim_templates.end();
    return stuck_at(Stage::kPodCreation, "resource-claim",
                    lacks_template ? fmt::format("the ResourceClaimTemplate {} does not exist", quote(*named))
                                   : "its ResourceClaim is refused",
                    lacks_template ? "create it in this namespace, or correct resourceClaimTemplateName"
                                   : "change the ResourceClaimTemplate as the message says")
        .saying(event->message);
  }
  const std::string claim =
      lacks_own ? "a ResourceClaim to be made from the template " + list_of(views_of(pod.claim_templates))
                : "the ResourceClaim " + list_of(views_of(pod.resource_claims));
  const std::string hint = fmt::format("check that it exists: kubectl get {} -n {}",
                                       lacks_own ? "resourceclaimtemplates" : "resourceclaims", pod.namespace_name);
  const Finding* missing = naming(lacks_own ? pod.claim_templates.front() : pod.resource_claims.front(), facts);
  if (missing != nullptr) return {State::kStuck, *missing};
  if (facts.now - pod.created < kTimeForScheduler) return waiting("resource-claim", "for " + claim, hint);
  return stuck_at(Stage::kPodCreation, "resource-claim", fmt::format("it still waits for {}", claim), hint);
}

// Nothing unless the verdict is about devices.
std::optional<Observation> observe_devices(std::string_view verdict, const Facts& facts) {
  const std::string gist(gist_of(verdict));
  if (says_any(gist, {"resourceclaim in use", "in the process of being allocated"}))
    return waiting("busy-devices", "its turn for a ResourceClaim that other pods use").saying(gist);
  const bool is_invalid = says_any(gist, {"device class", "CEL "});
  if (!is_invalid && !says_any(gist, {"cannot allocate all claims", "trying to allocate devices"})) return std::nullopt;
  // The scheduler has the same words for devices that are busy and for those that do not exist. The rules know which.
  if (const Finding* never = facts.predicted(Stage::kNode)) return Observation{State::kStuck, *never}.saying(gist);
  if (is_invalid) {
    return stuck_at(Stage::kNode, "no-device", "its claim can never be met: " + gist,
                    "correct the claim's deviceClassName or selector; `kubectl get deviceclasses` lists the classes");
  }
  const char* doubt =
      facts.view.devices != nullptr
          ? ""
          : "without the ResourceSlices and DeviceClasses, usher cannot tell whether such devices exist at all";
  return waiting("busy-devices", "its turn for devices: no node has enough free ones for its claims", doubt)
      .saying(gist);
}

// Whether a node would take the pod if other pods left it.
bool are_nodes_only_busy(std::string_view verdict) {
  // Another scheduler's words are not known, and most often mean that the cluster is full.
  if (!says_any(verdict, {"nodes are available", "no nodes available"})) return true;
  // Preemption is "not helpful" on a node that would refuse the pod even if it were empty.
  return says_any(verdict, {"Insufficient ", "Too many pods", "free ports", "anti-affinity", "topology spread",
                            "ReadWriteOncePod"}) &&
         (says_any(verdict, {"No preemption victims"}) || !says_any(verdict, {"not helpful"}));
}

// The resource that the nodes lack: a device, if one is among them.
std::string lacking_resource(std::string_view gist) {
  std::string_view lacking;
  for (const std::string_view clause : split(gist, ',')) {
    const std::string_view resource = word_after(clause, "Insufficient ");
    if (!resource.empty() && lacking.find('/') == std::string_view::npos) lacking = resource;
  }
  return std::string(lacking);
}

Observation observe_nodes(const Member& pod, const std::string& verdict, const Facts& facts) {
  if (!pod.nominated_node.empty())
    return waiting("busy-nodes",
                   fmt::format("for the node {}, which is being freed for it", quote(pod.nominated_node)));
  const std::optional<Observation> autoscaler = observe_autoscalers(pod, facts);
  if (autoscaler && autoscaler->finding.rule != "no-node") return *autoscaler;
  if (std::optional<Observation> devices = observe_devices(verdict, facts)) return *devices;

  const std::string gist(gist_of(verdict));
  const std::string no_new_node = autoscaler ? autoscaler->finding.message + ": " + autoscaler->evidence : "";
  const Finding* never = facts.predicted(Stage::kNode);
  // Other schedulers have queues of their own.
  if (never == nullptr && !has_default_scheduler(pod)) never = facts.predicted(Stage::kQueue);
  if (never == nullptr && are_nodes_only_busy(verdict)) {
    Observation busy = waiting("busy-nodes", "its turn for a node: " + gist).saying(no_new_node);
    busy.resource = lacking_resource(gist);
    return busy;
  }
  return explained_by(
      never,
      stuck_at(Stage::kNode, "no-node",
               fmt::format("no node can take it{}: {}", autoscaler ? ", and no pool can make one" : "", gist),
               "change its requests, selector or tolerations, or ask the cluster's administrator for such a node")
          .saying(autoscaler ? autoscaler->evidence : ""));
}

// Nothing if no scheduler has refused the pod.
std::optional<std::string> verdict_on(const Member& pod, const Facts& facts) {
  const Condition* scheduled = pod.condition("PodScheduled");
  // The condition of a pod whose gates were lifted stays until the scheduler has looked at it.
  if (scheduled != nullptr && scheduled->status == "False" && scheduled->reason != "SchedulingGated")
    return scheduled->message;
  for (const Event& event : facts.inventory.events_of(pod.uid)) {
    if (event.reason == "FailedScheduling" && !event.is_from_karpenter) return event.message;
  }
  return std::nullopt;
}

}  // namespace

Observation observe_scheduler(const Member& pod, const Facts& facts) {
  if (!pod.gates.empty()) {
    const std::string message = "it is held back by the scheduling gate " + list_of(views_of(pod.gates));
    if (std::ranges::all_of(pod.gates, [](const std::string& gate) { return gate.starts_with("kueue.x-k8s.io/"); }))
      return in_state(State::kStarting, "gate", message);
    return stuck_at(Stage::kNone, "gate", message, "ask whoever runs the controller that removes this gate");
  }
  const bool may_lack_claim = !pod.claim_templates.empty() || !pod.resource_claims.empty();
  if (const std::optional<std::string> verdict = verdict_on(pod, facts)) {
    if (says_any(*verdict, {"PersistentVolumeClaim", "persistentvolumeclaim", "persistent volumes to bind"}) &&
        !says_any(*verdict, {"ReadWriteOncePod"})) {
      return observe_volume_claims(pod, *verdict, facts);
    }
    if (may_lack_claim && says_any(*verdict, {"ResourceClaim", "resourceclaim.resource.k8s.io"}))
      return observe_resource_claims(pod, facts);
    return observe_nodes(pod, *verdict, facts);
  }
  if (std::optional<Observation> autoscaler = observe_autoscalers(pod, facts)) return *autoscaler;
  const bool is_default = has_default_scheduler(pod);
  if (may_lack_claim && (is_default || !pod.claim_templates.empty())) return observe_resource_claims(pod, facts);
  const bool was_gated = pod.condition("PodScheduled") != nullptr;
  if (is_default && (was_gated || facts.now - pod.created < kTimeForScheduler))
    return in_state(State::kStarting, "scheduling", "the scheduler has not looked at it yet");
  return stuck_at(Stage::kNode, "no-scheduler",
                  fmt::format("no scheduler has looked at it, so the scheduler {} seems not to run",
                              quote(is_default ? "default-scheduler" : pod.scheduler)),
                  is_default ? "ask the cluster's administrator"
                             : "correct or remove schedulerName, or ask the cluster's administrator");
}

}  // namespace usher::inspect::stuck
