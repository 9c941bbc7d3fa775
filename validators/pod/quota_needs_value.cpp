#include "validators/pod/quota_usage.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The entries of a quota for which the container states nothing, as map and resource.
std::vector<std::pair<std::string_view, std::string_view>> unstated(const ResourceQuota& quota, const Value& resources,
                                                                    const Subject::ContainerDefaults& defaults) {
  std::vector<std::pair<std::string_view, std::string_view>> missing;
  for (const Resource& hard : quota.hard) {
    const std::string_view resource = resource_of_quota(hard.name);
    if ((resource != "cpu" && resource != "memory") || resources["limits"][resource].is_set()) continue;
    const bool is_limit = hard.name.starts_with("limits.");
    if (find_amount(is_limit ? defaults.limits : defaults.requests, resource) != nullptr) continue;
    if (is_limit || !resources["requests"][resource].is_set())
      missing.emplace_back(is_limit ? "limits" : "requests", resource);
  }
  return missing;
}

void check_values_stated(const Subject& subject, std::string_view name, const ResourceQuota& quota, const PodSet& pods,
                         Report& report) {
  if (!pods.is_whole_template || (*pods.spec)["resources"].size() > 0 || !quota_covers(quota, subject, pods)) return;
  const Subject::ContainerDefaults& defaults = subject.container_defaults();
  for_each_container(*pods.spec, [&](const Value& container) {
    const auto missing = unstated(quota, container["resources"], defaults);
    if (missing.empty()) return;
    const FieldPath resources = subject.workload.path_of(container).child("resources");
    std::vector<std::string> entries;
    std::vector<std::string> lines;
    std::vector<FieldEdit> edits;
    for (const auto& [map, resource] : missing) {
      const std::string_view request = container["resources"]["requests"][resource].text();
      const std::string_view value = !request.empty() ? request : resource == "cpu" ? "100m" : "128Mi";
      entries.push_back(fmt::format("{}.{}", map, resource));
      lines.push_back(fmt::format("{}.{}", map, entry_line(resource, value)));
      edits.push_back({FieldEdit::Action::kSet, resources.child(map).child(resource), json_string(value)});
    }
    report.warning(resources, fmt::format("the ResourceQuota {} refuses the pods unless {} states {}", quote(name),
                                          name_container(container), list_of(views_of(entries))));
    report.remedy("state what it needs, such as " + list_of(views_of(lines))).edits(std::move(edits));
  });
}

void check_quota_needs_value(const Subject& subject, Report& report) {
  // An unread LimitRange may fill the values in.
  if (!subject.known<LimitRange>()) return;
  for (const auto& entry : subject.known<ResourceQuota>().all()) {
    for_each_pod_to_admit(
        subject, [&](const PodSet& pods) { check_values_stated(subject, entry.first, *entry.second, pods, report); });
  }
}

}  // namespace

extern constinit const Rule kQuotaNeedsValueRule{
    .id = "pod/quota-needs-value",
    .severity = Severity::kWarning,
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .summary = "The namespace's quota counts cpu or memory, and a container does not state it.",
    .explanation =
        "Init containers count too. A LimitRange's default is enough. Another webhook may add the value, so this is a "
        "warning; where none does, raise it in the policy.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - resources: {requests: {cpu: 2}}
+    - resources: {requests: {cpu: 2}, limits: {cpu: 2}}
)",
                .cluster = R"(
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: ml}
spec:
  hard: {limits.cpu: 64}
)"},
    .check = check_quota_needs_value,
};

}  // namespace usher::validators
