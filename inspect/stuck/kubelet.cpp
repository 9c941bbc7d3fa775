#include <fmt/format.h>

#include <array>

#include "base/shell.h"
#include "inspect/stuck/observe.h"

namespace usher::inspect::stuck {
namespace {

// A kubelet lists a pod's containers in its status well within this time, before it pulls their images.
constexpr Seconds kTimeForKubelet = 300;

std::optional<Observation> observe_container(const Member& pod, const ContainerState& container) {
  const std::string name = quote(container.name);
  if (contains(std::array{"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"},
               container.reason)) {
    return stuck_at(container.reason == "InvalidImageName" ? Stage::kPodCreation : Stage::kNone, "image",
                    fmt::format("the image {} cannot be pulled ({})", quote(container.image), container.reason),
                    "check the image's name and tag, and the pod's imagePullSecrets")
        .saying(container.message);
  }
  if (container.reason == "CreateContainerConfigError") {
    return stuck_at(Stage::kPodCreation, "container-config",
                    fmt::format("the container {} cannot be set up: {}", name, container.message),
                    says_any(container.message, {"not found", "couldn't find"})
                        ? "create what is missing in this namespace, or correct its name"
                        : "change the container as the message says");
  }
  if (container.reason == "CrashLoopBackOff") {
    return stuck_at(
        Stage::kNone, "crash-loop",
        fmt::format("the container {} crashes again and again (CrashLoopBackOff){}", name,
                    container.last_exit.empty() ? "" : ", with " + container.last_exit),
        says_any(container.last_exit, {"OOMKilled"})
            ? "it runs out of memory: raise its memory limit"
            : fmt::format("read its log: kubectl logs -n {} {} -c {} --previous", shell_word(pod.namespace_name),
                          shell_word(pod.name), shell_word(container.name)));
  }
  if (container.reason.ends_with("Error")) {
    return stuck_at(Stage::kNone, "container-start",
                    fmt::format("the container {} does not start: {}", name, container.message),
                    "check its command and mounts");
  }
  return std::nullopt;
}

// The reasons of the events by which a node cannot set a pod up, each with its id.
constexpr auto kSetUpFailures =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"FailedMount", "volume"},
                                                                  {"FailedAttachVolume", "volume"},
                                                                  {"FailedPrepareDynamicResources", "device-driver"},
                                                                  {"FailedCreatePodSandBox", "sandbox"}});

}  // namespace

std::optional<Observation> observe_kubelet(const Member& pod, const Facts& facts) {
  for (const ContainerState& container : pod.containers) {
    if (std::optional<Observation> seen = observe_container(pod, container)) return seen;
  }
  if (pod.phase == "Running") return std::nullopt;
  // These events stay for an hour, so they count only until the first container is created.
  if (!pod.has_run && !pod.is("PodReadyToStartContainers")) {
    for (const auto& [reason, id] : kSetUpFailures) {
      const Event* event = facts.inventory.event(pod, reason);
      if (event == nullptr) continue;
      const bool lacks_object = id == "volume" && says_any(event->message, {"not found"});
      return stuck_at(lacks_object ? Stage::kPodCreation : Stage::kNone, id,
                      "the node cannot set the pod up: " + event->message,
                      lacks_object ? "create what is missing in this namespace, or correct its name"
                                   : "ask the cluster's administrator about the node " + quote(pod.node));
    }
  }
  const Condition* scheduled = pod.condition("PodScheduled");
  const Seconds bound = std::max(pod.created, scheduled == nullptr ? 0 : scheduled->since);
  if (!pod.has_run && pod.containers.empty() && facts.now - bound > kTimeForKubelet) {
    return stuck_at(Stage::kNone, "no-kubelet", fmt::format("its node {} has not taken it up", quote(pod.node)),
                    "ask the cluster's administrator whether that node is down");
  }
  return in_state(State::kStarting, "starting",
                  pod.has_run ? "its init containers are running" : "its containers are being created");
}

}  // namespace usher::inspect::stuck
