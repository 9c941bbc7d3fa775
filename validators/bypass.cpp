#include "validators/bypass.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "validators/decide.h"
#include "workload/kinds.h"

namespace usher::validators {
namespace {

// No namespace is a wildcard: whoever owns a namespace can name its service accounts.
constexpr auto kBuiltInControllers = std::to_array<std::string_view>({
    "system:serviceaccount:kube-system:*-controller",
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:kube-controller-manager",
    "system:kube-scheduler",
    "system:serviceaccount:kueue-system:kueue-controller-manager",
    "system:serviceaccount:jobset-system:jobset-controller-manager",
    "system:serviceaccount:jobset-system:jobset-controller",
    "system:serviceaccount:lws-system:lws-controller-manager",
    "system:serviceaccount:kubeflow:training-operator",
    "system:serviceaccount:kubeflow:mpi-operator",
    "system:serviceaccount:kubeflow-system:kubeflow-trainer-controller-manager",
    "system:serviceaccount:kubeflow-system:jobset-controller-manager",
    "system:serviceaccount:kubeflow-system:jobset-controller",
    "system:serviceaccount:mpi-operator:mpi-operator",
    "system:serviceaccount:ray-system:kuberay-operator",
    "system:serviceaccount:default:kuberay-operator",
    "system:serviceaccount:appwrapper-system:appwrapper-controller-manager",
    "system:serviceaccount:spark-operator:spark-operator-controller",
    "system:serviceaccount:volcano-system:volcano-controllers",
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
         any_pattern_matches(policy.controllers, user.name);
}

}  // namespace

bool has_judged_owner(const Value& object, const Policy& policy) {
  return std::ranges::any_of(object.at("metadata.ownerReferences").items(), [&](const Value& owner) {
    return find_kind(owner["apiVersion"].string(), owner["kind"].string(), policy.kinds) != nullptr;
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
  return is_controller(*request.user, policy) && (updates || has_judged_owner(*request.object, policy));
}

}  // namespace usher::validators
