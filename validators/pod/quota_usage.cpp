#include "validators/pod/quota_usage.h"

#include "validators/device/claims.h"

#include <algorithm>

namespace usher::validators {

bool quota_covers(const ResourceQuota& quota, const Subject& subject, const PodSet& pods) {
  const auto is_best_effort = [&] {
    const Resources& requests = subject.scheduler_requests(pods);
    return amount_of(requests, "cpu").is_zero() && amount_of(requests, "memory").is_zero();
  };
  return std::ranges::all_of(quota.scopes, [&](const Requirement& scope) {
    // The pod's own deadline counts, not its Job's.
    if (scope.key.ends_with("Terminating"))
      return (*pods.spec)["activeDeadlineSeconds"].is_set() == (scope.key == "Terminating");
    if (scope.key.ends_with("BestEffort"))
      return !pods.unknown.requests && is_best_effort() == (scope.key == "BestEffort");
    // A pod without a class may get the cluster's default one.
    const std::string_view priority = pods.setting("priorityClassName").string();
    return scope.key == "PriorityClass" && !priority.empty() && scope.admits(priority);
  });
}

std::string_view resource_of_quota(std::string_view entry) {
  constexpr std::string_view kRequests = "requests.";
  constexpr std::string_view kLimits = "limits.";
  if (entry.starts_with(kRequests)) return entry.substr(kRequests.size());
  return entry.starts_with(kLimits) ? entry.substr(kLimits.size()) : entry;
}

Quantity quota_usage(std::string_view entry, const Subject& subject, const PodSet& pods) {
  if (entry == "pods" || entry == "count/pods") return Quantity::units(1);
  if (is_quota_on_claims(entry)) return claims_quota_usage(entry, subject, pods);
  const std::string_view resource = resource_of_quota(entry);
  // A device counts only under requests.NAME.
  if (resource.find('/') != std::string_view::npos && !entry.starts_with("requests.")) return {};
  if (!entry.starts_with("limits.")) return amount_of(subject.scheduler_requests(pods), resource);
  if (resource.starts_with("hugepages-")) return {};
  const Resources limits = pod_limits(subject, pods);
  const Quantity* limit = find_amount(limits, resource);
  if (limit == nullptr) return {};
  const RuntimeClass* runtime = subject.runtime_class(pods);
  return runtime == nullptr ? *limit : *limit + amount_of(runtime->overhead, resource);
}

}  // namespace usher::validators
