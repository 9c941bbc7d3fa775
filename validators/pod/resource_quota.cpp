
#include "validators/device/claims.h"
#include "validators/pod/quota_usage.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void advise_larger_quota(std::string_view quota, const Resource& hard, Quantity needed, Report& report) {
  ask_for_quota(fmt::format("ResourceQuota {}", quota), needed - hard.amount, hard.name, report);
}

void report_pod_above_quota(const Subject& subject, const PodSet& pods, std::string_view quota, const Resource& hard,
                            Quantity usage, Report& report) {
  const std::string_view resource = resource_of_quota(hard.name);
  const std::vector<const Value*> fields = fields_naming(pods, resource);
  Finding& finding = report.error(fields.empty() ? *pods.pod_template : *fields.front(),
                                  fmt::format("{} needs {} {}, and the ResourceQuota {} allows the whole namespace {}",
                                              name_one_pod(subject.workload, pods), usage.text(), printable(hard.name),
                                              quote(quota), hard.amount.text()));
  finding.rests_on = {subject.name_of<ResourceQuota>(quota)};
  if (subject.known<LimitRange>().size() > 0) finding.rests_on.push_back(subject.name_of<LimitRange>());
  finding.offender = finding.cause = fmt::format("{} {} {}", quota, hard.name, usage.text());
  if (is_quota_on_claims(hard.name)) explain_claims_quota(subject, pods, finding);
  advise_smaller_pods(subject, pods, resource, hard.amount, report, usage);
  advise_larger_quota(quota, hard, usage, report);
}

void check_quota_entry(const Subject& subject, std::string_view name, const ResourceQuota& quota, const Resource& hard,
                       Report& report) {
  Quantity total;
  Quantity largest_share;
  const PodSet* largest = nullptr;
  bool each_fits = true;
  for_each_pod_to_admit(subject, [&](const PodSet& pods) {
    const Quantity usage = quota_covers(quota, subject, pods) ? quota_usage(hard.name, subject, pods) : Quantity();
    if (usage > hard.amount) report_pod_above_quota(subject, pods, name, hard, usage, report);
    each_fits = each_fits && usage <= hard.amount;
    const Quantity share = usage * (pods.runs_together ? pods.count.value_or(1) : 0);
    total = total + share;
    if (share <= largest_share) return;
    largest_share = share;
    largest = &pods;
  });
  if (!each_fits || total <= hard.amount) return;
  report
      .warning(*largest->pod_template,
               fmt::format(
                   "the pods must run together and need {} {}, and the ResourceQuota {} allows the whole namespace {}",
                   total.text(), printable(hard.name), quote(name), hard.amount.text()))
      .grows_with_request = true;
  advise_fewer_pods(subject, *largest,
                    (hard.amount - (total - largest_share)).holds(quota_usage(hard.name, subject, *largest)), report);
  advise_larger_quota(name, hard, total, report);
}

// Unlike `pods`, this entry counts a pod until it is deleted, and a Job keeps those that have ended.
void check_pod_objects(const Subject& subject, std::string_view name, const ResourceQuota& quota, const Resource& hard,
                       Report& report) {
  for_each_pod_to_admit(subject, [&](const PodSet& pods) {
    const Value& completions = (*pods.job_spec)["completions"];
    const Count all = count_in(completions, 0);
    if (!all || all <= pods.count || Quantity::units(*all) <= hard.amount || !quota_covers(quota, subject, pods))
      return;
    report
        .warning(completions,
                 fmt::format("the Job makes {} pods in all, and the ResourceQuota {} allows {} under count/pods, "
                             "which also counts those that have ended",
                             *all, quote(name), hard.amount.text()))
        .grows_with_request = true;
    advise_larger_quota(name, hard, Quantity::units(*all), report);
    report.remedy("delete the pods that have ended while the Job runs");
  });
}

void check_resource_quota(const Subject& subject, Report& report) {
  for (const auto& [name, quota] : subject.known<ResourceQuota>().all()) {
    for (const Resource& hard : quota->hard) {
      const std::size_t before = report.findings().size();
      check_quota_entry(subject, name, *quota, hard, report);
      if (hard.name == "count/pods" && report.findings().size() == before)
        check_pod_objects(subject, name, *quota, hard, report);
    }
  }
}

}  // namespace

extern constinit const Rule kResourceQuotaRule{
    .id = "pod/quota",
    .needs = Needs::kCluster,
    .stops_at = Stage::kPodCreation,
    .is_about_size = true,
    .summary = "The pods need more than the namespace's ResourceQuota allows in all.",
    .explanation =
        "usher judges against the hard limits, not against what is in use. One pod above them is an error. Pods that "
        "must run together, and are above them only together, get a warning. A quota's scopes are followed.",
    .example = {.diff = R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - resources: {limits: {nvidia.com/gpu: 4}}
+    - resources: {limits: {nvidia.com/gpu: 2}}
)",
                .cluster = R"(
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: ml}
spec:
  hard: {requests.nvidia.com/gpu: 2}
)"},
    .check = check_resource_quota,
};

}  // namespace usher::validators
