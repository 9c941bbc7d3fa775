// What the API server and its default admission plugins add to a pod.
#include <algorithm>
#include <ranges>

#include "cel/library/quantity.h"
#include "workload/children/children.h"

namespace usher {
namespace {

constexpr std::string_view kDefaultedResources = "cpu memory ephemeral-storage";
constexpr std::string_view kTokenPath = "/var/run/secrets/kubernetes.io/serviceaccount";

void add_default_amounts(Forecast& resources, std::string_view name, std::span<const Resource> defaults,
                         bool are_known) {
  for (const Resource& resource : defaults) {
    if (resources.map(name).find(resource.name) != nullptr) continue;
    const std::string amount = cel::canonical_quantity(resource.amount.text()).value_or("");
    resources.map(name).set_default(resource.name, resources.keep({amount}));
  }
  Forecast* amounts = resources.find(name);
  if (amounts != nullptr) amounts->webhooks_may_add = kDefaultedResources;
  if (are_known) return;
  amounts != nullptr ? amounts->may_gain(kDefaultedResources) : resources.may_gain(name);
}

void complete_container(Forecast& container, bool is_on_host_network, const PodAdditions& additions) {
  Forecast& resources = container.map("resources");
  if (Forecast* limits = resources.find("limits")) {
    Forecast& requests = resources.map("requests");
    // A container with more resources than this is no real one, and the search would be quadratic.
    for (const Forecast& limit : std::views::take(limits->children(), 64)) {
      if (requests.find(limit.key) == nullptr) requests.append(limit.key).copy(limit);
    }
  }
  add_default_amounts(resources, "limits", additions.default_limits, additions.defaults_are_known);
  add_default_amounts(resources, "requests", additions.default_requests, additions.defaults_are_known);
  if (Forecast* ports = container.find("ports"); ports != nullptr && is_on_host_network) {
    for (Forecast& port : ports->children()) {
      if (const Forecast* inside = port.find("containerPort")) port.set_copy("hostPort", *inside);
    }
  }
}

Forecast& append_assumed(Forecast& list) {
  Forecast& item = list.append();
  item.standing = Forecast::Standing::kAssumed;
  return item;
}

// True if the container did not have a mount of its own there.
bool mount_token(Forecast& container) {
  Forecast& mounts = container.list("volumeMounts");
  if (std::ranges::any_of(mounts.children(), [](Forecast& mount) { return mount.text_at("mountPath") == kTokenPath; }))
    return false;
  Forecast& mount = append_assumed(mounts);
  mount.set_unknown("name");
  mount.set("mountPath", kTokenPath);
  mount.set("readOnly", "true", Type::kBoolean);
  return true;
}

void tolerate_node_faults(Forecast& tolerations) {
  for (const std::string_view key : {"node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"}) {
    const auto covers_it = [&](Forecast& toleration) {
      return (toleration.text_at("key").empty() || toleration.text_at("key") == key) &&
             (toleration.text_at("effect").empty() || toleration.text_at("effect") == "NoExecute");
    };
    if (std::ranges::any_of(tolerations.children(), covers_it)) continue;
    Forecast& toleration = append_assumed(tolerations);
    toleration.set("key", key);
    toleration.set("operator", "Exists");
    toleration.set("effect", "NoExecute");
    // A flag of the API server sets the time, and a DaemonSet's pods have none.
    toleration.may_gain("tolerationSeconds");
  }
}

bool asks_for_device(Forecast& container) {
  Forecast* limits = container.map("resources").find("limits");
  const auto is_device = [](const Forecast& limit) { return limit.key.find('/') != std::string_view::npos; };
  return limits != nullptr && std::ranges::any_of(limits->children(), is_device);
}

}  // namespace

void complete_pod(Forecast& pod, const PodAdditions& additions) {
  Forecast& spec = pod.map("spec");
  const bool mounts_token = spec.text_at("automountServiceAccountToken") != "false";
  bool needs_token = false;
  bool has_device = false;
  for (const std::string_view name : {"containers", "initContainers"}) {
    Forecast* containers = spec.find(name);
    if (containers == nullptr) continue;
    for (Forecast& container : containers->children()) {
      complete_container(container, spec.text_at("hostNetwork") == "true", additions);
      needs_token = (mounts_token && mount_token(container)) || needs_token;
      has_device = has_device || asks_for_device(container);
    }
  }
  if (!additions.defaults_are_known || !additions.default_requests.empty() || !additions.default_limits.empty()) {
    Forecast& annotations = pod.map("metadata").map("annotations");
    if (annotations.children().empty()) annotations.standing = Forecast::Standing::kAssumed;
    annotations.may_gain("kubernetes.io/limit-ranger");
  }
  if (needs_token) {
    Forecast& volume = append_assumed(spec.list("volumes"));
    volume.set_unknown("name");
    volume.map("projected").may_gain();
  }
  spec.set_default("enableServiceLinks", "true", Type::kBoolean);
  spec.set_default("serviceAccountName", "default");
  spec.set_default("serviceAccount", "default");
  // These come from the account, and from the priority class or the cluster's default one.
  spec.may_gain("imagePullSecrets");
  spec.set_unknown("priority");
  if (spec.find("preemptionPolicy") == nullptr) spec.set_unknown("preemptionPolicy");
  if (Forecast* resources = spec.find("resources")) resources->map("requests").may_gain();

  tolerate_node_faults(spec.list("tolerations"));
  const bool has_runtime_class = spec.find("runtimeClassName") != nullptr;
  if (has_runtime_class) spec.may_gain("overhead");
  // Many clusters let a pod tolerate the taint that is named for its device.
  if (has_device || has_runtime_class || additions.is_queued) spec.list("tolerations").may_gain();
  if (has_runtime_class || additions.is_queued) {
    Forecast* selector = spec.find("nodeSelector");
    selector != nullptr ? selector->may_gain() : spec.may_gain("nodeSelector schedulingGates");
  }
  pod.set_unknown("status");
}

}  // namespace usher
