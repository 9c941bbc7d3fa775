#include <fmt/format.h>

#include <array>

#include "inspect/stuck/diagnosis.h"

namespace usher::inspect::stuck {
namespace {

// The default scheduler marks a pod well within this time.
constexpr Seconds kTimeForScheduler = 30;

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.find(phrase) != std::string_view::npos; });
}

std::optional<Cause> cause_in_container(const Member& pod, const ContainerState& container) {
  const std::string name = quote(container.name);
  if (contains(std::array{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"},
               container.reason)) {
    return Cause{.id = "image",
                 .summary = fmt::format("the image {} cannot be pulled ({})", quote(container.image), container.reason),
                 .words = container.message,
                 .advice = "check the image's name and tag, and the pod's imagePullSecrets"};
  }
  if (container.reason == "CreateContainerConfigError") {
    return Cause{.id = "container-config",
                 .summary = fmt::format("the container {} cannot be set up: {}", name, container.message),
                 .advice = "create the Secret or ConfigMap in this namespace, or correct what the container asks for"};
  }
  if (container.reason == "CrashLoopBackOff") {
    return Cause{.id = "crash-loop",
                 .summary = fmt::format("the container {} crashes again and again (CrashLoopBackOff){}", name,
                                        container.last_exit.empty() ? "" : ", with " + container.last_exit),
                 .advice = mentions(container.last_exit, {"OOMKilled"})
                               ? "it runs out of memory: raise its memory limit"
                               : fmt::format("read its log: kubectl logs -n {} {} -c {} --previous", pod.namespace_name,
                                             pod.name, container.name)};
  }
  if (container.reason.ends_with("Error")) {
    return Cause{.id = "container-start",
                 .summary = fmt::format("the container {} does not start: {}", name, container.message),
                 .advice = "check its command and mounts"};
  }
  return std::nullopt;
}

std::optional<Cause> cause_on_node(const Member& pod, const Facts& facts) {
  for (const ContainerState& container : pod.containers) {
    if (std::optional<Cause> cause = cause_in_container(pod, container)) return cause;
  }
  if (pod.phase == "Running") return std::nullopt;
  // These events stay for an hour, so they count only until the first container is created.
  const auto is_uncreated = [](const ContainerState& container) {
    return container.reason == "ContainerCreating" || container.reason == "PodInitializing";
  };
  if (std::ranges::all_of(pod.containers, is_uncreated) && !pod.is("PodReadyToStartContainers")) {
    for (const std::string_view reason : {"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"}) {
      const Event* event = facts.inventory.event(pod, reason);
      if (event == nullptr) continue;
      return Cause{.id = reason == "FailedCreatePodSandBox" ? "sandbox" : "volume",
                   .summary = "the node cannot set the pod up: " + event->message,
                   .advice = mentions(event->message, {"not found"})
                                 ? "create what is missing in this namespace, or correct its name"
                                 : "ask the cluster's administrator"};
    }
  }
  return Cause{.state = State::kStarting, .id = "starting", .summary = "its containers are being created"};
}

Cause cause_in_claims(const Member& pod, const Condition& verdict, const Facts& facts) {
  Cause cause{
      .id = "claim",
      .summary = fmt::format("a PersistentVolumeClaim ({}) is missing or does not bind", list_of(views_of(pod.claims))),
      .words = verdict.message,
      .advice = "create the claim, or check its storageClassName and size"};
  for (const std::string& claim : pod.claims) {
    const Event* event = facts.inventory.claim_event(pod, claim);
    if (event == nullptr || event->reason == "ProvisioningSucceeded") continue;
    cause.summary = fmt::format("the PersistentVolumeClaim {} does not bind: {}", quote(claim), event->message);
    break;
  }
  return cause;
}

// The scheduler's verdict without its thoughts on preemption.
std::string gist_of(std::string_view message) {
  return std::string(trim(message.substr(0, std::min(message.find(" no new claims"), message.find(" preemption:")))));
}

Cause cause_of_refusal(const Member& pod, const Condition& verdict, const Facts& facts) {
  const std::string_view message = verdict.message;
  if (mentions(message, {"PersistentVolumeClaim", "persistentvolumeclaim", "persistent volumes to bind"}) &&
      !mentions(message, {"ReadWriteOncePod"})) {
    return cause_in_claims(pod, verdict, facts);
  }
  if (const Event* event = facts.inventory.event(pod, "TriggeredScaleUp")) {
    return {.state = State::kWaiting,
            .id = "new-nodes",
            .summary = "for new nodes, which the autoscaler has asked for",
            .words = event->message};
  }
  const Finding* never = facts.predicted({"node", "label", "gang"});
  // Preemption is "not helpful" on a node that would refuse the pod even if it were empty.
  const bool nodes_are_taken = mentions(message, {"Insufficient ", "Too many pods", "free ports", "anti-affinity",
                                                  "topology spread", "ReadWriteOncePod"}) &&
                               (mentions(message, {"No preemption victims"}) || !mentions(message, {"not helpful"}));
  const bool is_foreign = !mentions(message, {"nodes are available", "no nodes available"});
  if (never != nullptr || (!nodes_are_taken && !is_foreign)) {
    return {
        .id = "no-node",
        .summary = fmt::format("no node can take it: {}{}", gist_of(message),
                               never == nullptr ? "" : " Even on an idle cluster, " + never->message),
        .advice =
            never != nullptr
                ? never->hint
                : "change its requests, selector or tolerations, or ask the cluster's administrator for such a node"};
  }
  Cause cause{.state = State::kWaiting, .id = "busy-nodes", .summary = "its turn for a node: " + gist_of(message)};
  constexpr std::string_view kLacking = "Insufficient ";
  if (const std::size_t at = message.rfind(kLacking, message.find(" preemption:")); at != std::string_view::npos) {
    std::string_view resource = message.substr(at + kLacking.size());
    resource = resource.substr(0, resource.find_first_of(", "));
    cause.resource = resource.substr(0, resource.size() - (resource.ends_with('.') ? 1 : 0));
  }
  return cause;
}

}  // namespace

std::optional<Cause> cause_in_pod(const Member& pod, const Facts& facts) {
  if (!pod.node.empty()) return cause_on_node(pod, facts);
  if (!pod.gates.empty()) {
    const bool is_kueues =
        std::ranges::all_of(pod.gates, [](const std::string& gate) { return gate.starts_with("kueue.x-k8s.io/"); });
    return Cause{.state = is_kueues ? State::kStarting : State::kStuck,
                 .id = "gate",
                 .summary = "it is held back by the scheduling gate " + list_of(views_of(pod.gates)),
                 .advice = is_kueues ? "" : "ask whoever runs the controller that removes this gate"};
  }
  if (const Condition* verdict = pod.condition("PodScheduled"); verdict != nullptr && verdict->status == "False") {
    return cause_of_refusal(pod, *verdict, facts);
  }
  if (const Event* event = facts.inventory.event(pod, "FailedScheduling"))
    return cause_of_refusal(pod, {.message = event->message}, facts);
  const bool is_default = pod.scheduler.empty() || pod.scheduler == "default-scheduler";
  if (is_default && facts.now - pod.created < kTimeForScheduler) {
    return Cause{.state = State::kStarting, .id = "scheduling", .summary = "the scheduler has not looked at it yet"};
  }
  return Cause{.id = "no-scheduler",
               .summary = fmt::format("no scheduler has looked at it, so the scheduler {} seems not to run",
                                      quote(pod.scheduler)),
               .advice = is_default ? "ask the cluster's administrator"
                                    : "correct or remove schedulerName, or ask the cluster's administrator"};
}

}  // namespace usher::inspect::stuck
