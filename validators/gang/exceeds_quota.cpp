#include "validators/gang/gang.h"
#include "validators/pod/quota_usage.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_gang_in_quota(const Subject& subject, const Owner& owner, std::string_view name, const ResourceQuota& quota,
                         Report& report) {
  const std::optional<Gang> gang = gang_of(subject, owner);
  if (gang ? gang->minimum > gang->pods : !owner.gang.resources->is_set()) return;
  for (const Resource& hard : quota.hard) {
    const auto usage = [&](const PodSet& pods) {
      return quota_covers(quota, subject, pods) ? quota_usage(hard.name, subject, pods) : Quantity();
    };
    // The family pod reports a single pod above the quota.
    if (std::ranges::any_of(subject.workload.pod_sets_of(owner),
                            [&](const PodSet& pods) { return usage(pods) > hard.amount; }))
      return;
    const Value& stated = hard.name.starts_with("limits.") || !quota.scopes.empty() || gang
                              ? Value::absent()
                              : (*owner.gang.resources)[resource_of_quota(hard.name)];
    const Quantity needed =
        gang ? least_taken(subject, owner, *gang, usage) : Quantity::parse(stated.text()).value_or(Quantity());
    if (needed <= hard.amount) continue;
    const Value& field = !gang                   ? stated
                         : gang->field->is_set() ? *gang->field
                                                 : *subject.workload.pod_sets_of(owner).back().pod_template;
    Finding& finding = report.error(
        field,
        fmt::format(
            "the gang starts only as a whole and needs {} {}, and the ResourceQuota {} allows the whole namespace {}",
            needed.text(), printable(hard.name), quote(name), hard.amount.text()));
    finding.rests_on = {subject.name_of<ResourceQuota>(name)};
    finding.grows_with_request = true;
    if (gang) advise_smaller_gang(subject, owner, *gang, (hard.amount * gang->minimum).holds(needed), report);
    ask_for_quota(fmt::format("ResourceQuota {}", name), needed - hard.amount, hard.name, report);
    return;
  }
}

void check_gang_exceeds_quota(const Subject& subject, Report& report) {
  const auto quotas = subject.known<ResourceQuota>();
  if (quotas.size() == 0 || !subject.runs_here()) return;
  for (const auto& [name, quota] : quotas.all()) {
    for (const Owner& owner : subject.workload.owners) check_gang_in_quota(subject, owner, name, *quota, report);
  }
}

}  // namespace

extern constinit const Rule kGangExceedsQuotaRule{
    .id = "gang/exceeds-quota",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_about_size = true,
    .summary = "A gang's minimum needs more than the namespace's ResourceQuota allows.",
    .explanation =
        "The last pods are never created, so the first ones never start. Only the smallest pods that could make up the "
        "minimum are counted.",
    .example = {.diff = R"(
 apiVersion: batch.volcano.sh/v1alpha1
 kind: Job
 metadata: {name: train}
 spec:
-  minAvailable: 4
+  minAvailable: 2
   tasks:
     - name: worker
       replicas: 4
       template: {spec: {containers: [{name: main, image: trainer}]}}
)",
                .cluster = R"(
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: ml}
spec:
  hard: {pods: 3}
)"},
    .check = check_gang_exceeds_quota,
};

}  // namespace usher::validators
