#include <ranges>

#include "scheduling/quota_shortage.h"
#include "validators/device/claims.h"
#include "validators/node/tolerations.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

using scheduling::QuotaShortage;
using scheduling::Scarcity;

std::string needs_and_most(const Subject& subject, const Scarcity& scarcity) {
  const Quota& quota = scarcity.quota;
  std::string text = fmt::format("{} {}; queue {} can get at most {}", scarcity.needed.amount.text(),
                                 printable(quota.resource), quote(subject.kueue().name), quota.most.text());
  if (quota.most > quota.nominal)
    text += fmt::format(" ({} its own, {} borrowed)", quota.nominal.text(), (quota.most - quota.nominal).text());
  return text;
}

void report_over_quota(const Subject& subject, std::string message, Report& report) {
  Finding& finding = report.error(queue_label_path(subject.workload), std::move(message));
  finding.offender = subject.kueue().name;
  finding.grows_with_request = true;
  if (subject.known<LimitRange>().size() > 0) finding.rests_on.push_back(subject.name_of<LimitRange>());
  rest_on_claims(subject, finding);
}

// What takes the pods off the scarce resource by as much as is lacking, or else as far as it goes.
void advise_less(const Subject& subject, const PodSetDemand& demand, const Scarcity& scarcity, Report& report) {
  const PodSet& pods = subject.pod_set(demand);
  const std::string& resource = scarcity.needed.name;
  const Quantity each = resource == "pods" ? Quantity::units(1) : amount_of(demand.charges, resource);
  if (each.is_zero()) return;
  const Quantity room = (each * *pods.least_admitted) - scarcity.lacking();
  advise_fewer_pods(subject, pods, std::max<std::int64_t>(room.holds(each), 1), report);
  const Quantity for_each_pod = *Quantity::parse("1m") * room.holds(*Quantity::parse("1m") * *pods.least_admitted);
  advise_smaller_pods(subject, pods, resource, for_each_pod, report);
  // Where one pod set cannot make all the room, it gives up its share, and the search goes on with the others.
  const double share = scarcity.quota.most.approximate() / scarcity.needed.amount.approximate();
  const Quantity in_proportion =
      *Quantity::parse("1m") * static_cast<std::int64_t>(std::min(each.approximate() * share * 1000, 1e18));
  if (for_each_pod * 2 < each && subject.workload.pod_sets.size() > 1)
    advise_smaller_pods(subject, pods, resource, in_proportion, report);
}

void advise_more_quota(const Subject& subject, const Scarcity& scarcity, Report& report) {
  ask_for_quota("ClusterQueue " + subject.kueue().local_queue->cluster_queue, scarcity.lacking(), scarcity.needed.name,
                report);
}

void report_slot_over_quota(const Subject& subject, const QuotaShortage& shortage, Report& report) {
  const FlavorSlot& slot = *shortage.slots.front();
  const Scarcity& best = shortage.scarcity;
  const auto usable = std::ranges::count(slot.options, Objection::kNone, &FlavorOption::objection);
  const PodSet& pods = subject.pod_set(*slot.members.back());
  std::string message = fmt::format("{}{} needs {}", name_pods(subject.workload, pods),
                                    slot.members.size() > 1 ? " with its group" : "", needs_and_most(subject, best));
  if (slot.options.size() > 1) {
    message += fmt::format(" of the node type (flavor) {}, {}", quote(best.flavor->name),
                           usable > 1 ? "and these pods cannot mix types" : "the only one that it can use");
  }
  report_over_quota(subject, std::move(message), report);
  for (const PodSetDemand* member : slot.members)
    report.findings().back().pod_sets.push_back(subject.position_of(subject.pod_set(*member)));
  for (const FlavorOption& option : slot.options) {
    if (!scheduling::within_quota(slot.total, *option.flavor->quotas)) continue;
    if (option.taint != nullptr) advise_toleration(subject.pod_set(*option.pods), *option.taint, report);
    if (option.objection != Objection::kNeedsRequest) continue;
    report.write(pods.metadata.annotations.path(*subject.workload.object).child(keys::kUnconstrainedTopology), "true");
  }
  for (const PodSetDemand* member : slot.members | std::views::reverse) advise_less(subject, *member, best, report);
  const Scarcity& joint = shortage.joint;
  advise_more_quota(subject, joint.needed.name == best.needed.name && joint.lacking() > best.lacking() ? joint : best,
                    report);
}

// The group's other pods may be smaller than this one, so only a shortage of pods is certain.
void report_pod_group_over_quota(const Subject& subject, const Scarcity& scarcity, Report& report) {
  Finding& finding =
      report.add(error_if(scarcity.needed.name == "pods"), queue_label_path(subject.workload),
                 fmt::format("a group of {} such pods needs at least {}", *subject.fitting().demand().pod_group_size,
                             needs_and_most(subject, scarcity)),
                 "make the group smaller, or name a larger queue");
  finding.offender = subject.kueue().name;
}

void report_slots_over_quota(const Subject& subject, const QuotaShortage& shortage, Report& report) {
  const bool over_in_sum = shortage.kind == QuotaShortage::Kind::kInSum;
  report_over_quota(
      subject,
      fmt::format(
          "the pod sets are admitted together, and need {}{}", needs_and_most(subject, shortage.scarcity),
          over_in_sum
              ? ""
              : " over several node types (flavors), but each pod set takes one type, and no choice holds them all"),
      report);
  for (const FlavorSlot* slot : shortage.slots | std::views::take(2)) {
    const PodSetDemand& pods = *slot->members.back();
    over_in_sum ? advise_less(subject, pods, shortage.scarcity, report)
                : advise_fewer_pods(subject, subject.pod_set(pods), *pods.least_admitted / 2, report);
  }
  if (over_in_sum) advise_more_quota(subject, shortage.scarcity, report);
}

void check_exceeds_quota(const Subject& subject, Report& report) {
  if (subject.flavor_options().slots.empty()) return;
  for (const QuotaShortage& shortage : quota_shortages(subject.fitting())) {
    if (shortage.kind == QuotaShortage::Kind::kOneSlot) {
      report_slot_over_quota(subject, shortage, report);
    } else if (shortage.kind == QuotaShortage::Kind::kPodGroup) {
      report_pod_group_over_quota(subject, shortage.scarcity, report);
    } else {
      report_slots_over_quota(subject, shortage, report);
    }
  }
}

}  // namespace

extern constinit const Rule kExceedsQuotaRule{
    .id = "queue/exceeds-quota",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .depends_on_queue = true,
    .is_about_size = true,
    .rests_on_kueue = true,
    .summary = "The request exceeds all that the queue could ever get, borrowing included.",
    .explanation =
        "usher holds the request against an idle cluster: the queue's own quota and all that its cohort may "
        "lend. A pod set takes one flavor, pod sets are admitted together, and with partial admission only "
        "the least number of pods has to fit.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata:
   name: train
   labels: {kueue.x-k8s.io/queue-name: training}
 spec:
-  parallelism: 8
+  parallelism: 4
   template:
     spec:
       containers:
         - resources: {limits: {nvidia.com/gpu: 8}}
)"},
    .check = check_exceeds_quota,
};

}  // namespace usher::validators
