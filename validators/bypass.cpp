#include "validators/bypass.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "validators/decide.h"
#include "workload/kinds.h"

namespace usher::validators {
namespace {

// Kubernetes' own and the schedulers'. An operator's accounts stand beside its kinds, in workload/kinds.yaml.
// No namespace is a wildcard: whoever owns a namespace can name its service accounts.
constexpr auto kBuiltInControllers = std::to_array<std::string_view>({
    "system:serviceaccount:kube-system:*-controller",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:kube-controller-manager",
    "system:kube-scheduler",
    "system:serviceaccount:kueue-system:kueue-controller-manager",
    "system:serviceaccount:volcano-system:volcano-scheduler",
    "system:serviceaccount:yunikorn:yunikorn-admin",
});

template <class Patterns>
bool any_pattern_matches(const Patterns& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) { return glob_matches(pattern, name); });
}

bool is_exempt(const User& user, const Policy::Exempt& exempt) {
  return any_pattern_matches(exempt.users, user.name) || std::ranges::any_of(user.groups, [&](std::string_view group) {
           return any_pattern_matches(exempt.groups, group);
         });
}

bool is_controller(const User& user, const Policy& policy) {
  return (user.name.starts_with("system:") && any_pattern_matches(kBuiltInControllers, user.name)) ||
         is_controller_of_a_kind(user.name, policy.kinds) || any_pattern_matches(policy.controllers, user.name);
}

// Users can write to the namespace `default`, and so can make any account there, such as the one that KubeRay has
// unless it is told otherwise. An administrator who has closed that namespace says so by listing the account
// under the policy's `controllers`.
bool is_trusted_with_access(const User& user, const Policy& policy) {
  return !user.name.starts_with("system:serviceaccount:default:") || any_pattern_matches(policy.controllers, user.name);
}

}  // namespace

bool guards_queues(const Policy& policy) { return policy.queues.tree != nullptr || policy.queues.required; }

bool comes_from_controller(const Request& request, const Policy& policy) {
  const bool follows_another = request.operation == Operation::kUpdate || has_judged_owner(*request.object, policy);
  return follows_another && request.user != nullptr && is_controller(*request.user, policy);
}

bool has_judged_owner(const Value& object, const Policy& policy) {
  return std::ranges::any_of(object.at("metadata.ownerReferences").items(), [&](const Value& owner) {
    return is_judged_or_made_by_a_kind(owner["apiVersion"].string(), owner["kind"].string(), policy.kinds);
  });
}

bool passes_unjudged(const Request& request, std::string_view namespace_name, const Policy& policy) {
  const bool updates = request.operation == Operation::kUpdate;
  if (!updates && request.operation != Operation::kCreate) return true;
  if (!request.subresource.empty()) return true;
  // Only a stored object can be on its way out. On a new one the API server discards the field.
  if ((updates || request.door == Door::kStored) && request.object->at("metadata.deletionTimestamp").is_set()) {
    return true;
  }
  if (any_pattern_matches(policy.exempt.namespaces, namespace_name)) return true;

  if (request.user == nullptr) return false;
  if (is_exempt(*request.user, policy.exempt)) return true;
  if (request.user->name.starts_with("system:node:")) return true;  // a mirror of a pod that already runs
  if (!comes_from_controller(request, policy)) return false;
  return request.door == Door::kMutate || !guards_queues(policy) || is_trusted_with_access(*request.user, policy);
}

}  // namespace usher::validators
