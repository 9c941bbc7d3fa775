#include <ranges>

#include "validators/node/tolerations.h"
#include "validators/queue/assignment.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The resource of which a flavor has the smallest share of what is needed.
struct Scarcity {
  const KueueFlavor* flavor = nullptr;
  Resource needed;
  Quota quota;
  double share = std::numeric_limits<double>::infinity();

  void consider(const Resource& resource, const Quota& offered) {
    const double offered_share = offered.most.approximate() / resource.amount.approximate();
    if (offered_share >= share) return;
    needed = resource;
    quota = offered;
    share = offered_share;
  }
};

Scarcity scarcity_in(const KueueFlavor& flavor, const Resources& total) {
  Scarcity scarcity{.flavor = &flavor};
  for (const Resource& resource : total) {
    if (const Quota* quota = quota_for(resource.name, *flavor.quotas)) scarcity.consider(resource, *quota);
  }
  return scarcity;
}

// In the usable flavor that comes nearest to holding `total`.
Scarcity least_scarce(const FlavorSlot& slot, const Resources& total) {
  Scarcity best{.share = -1};
  for (const FlavorOption& option : slot.options) {
    if (option.objection != Objection::kNone) continue;
    if (Scarcity scarcity = scarcity_in(*option.flavor, total); scarcity.share > best.share) best = std::move(scarcity);
  }
  return best;
}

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
}

// What takes `pods` off the scarce resource by as much as is lacking, or else as far as it goes.
void advise_less(const Subject& subject, const PodSet& pods, const Scarcity& scarcity, Report& report) {
  const std::string& resource = scarcity.needed.name;
  const Quantity each = resource == "pods" ? Quantity::units(1) : amount_of(subject.requests(pods), resource);
  if (each.is_zero()) return;
  const Quantity room = (each * *pods.least_admitted) - (scarcity.needed.amount - scarcity.quota.most);
  advise_fewer_pods(subject, pods, std::max<std::int64_t>(room.holds(each), 1), report);
  const Quantity for_each_pod = *Quantity::parse("1m") * room.holds(*Quantity::parse("1m") * *pods.least_admitted);
  advise_smaller_pods(subject, pods, resource, for_each_pod, report);
}

void advise_more_quota(const Subject& subject, const Scarcity& scarcity, Report& report) {
  report
      .remedy(fmt::format("ask an administrator: ClusterQueue {} needs {} more {}",
                          printable(subject.kueue().local_queue->cluster_queue),
                          (scarcity.needed.amount - scarcity.quota.most).text(), printable(scarcity.needed.name)))
      .needs_administrator();
}

// `joint` is for all the pod sets that are admitted with this one.
void report_slot_over_quota(const Subject& subject, const FlavorSlot& slot, const Scarcity& joint, Report& report) {
  const Scarcity best = least_scarce(slot, slot.total);
  const auto usable = std::ranges::count(slot.options, Objection::kNone, &FlavorOption::objection);
  const PodSet& pods = *slot.members.back();
  std::string message = fmt::format("{}{} needs {}", name_pods(subject.workload, pods),
                                    slot.members.size() > 1 ? " with its group" : "", needs_and_most(subject, best));
  if (slot.options.size() > 1) {
    message += fmt::format(" of the node type (flavor) {}, {}", quote(best.flavor->name),
                           usable > 1 ? "and these pods cannot mix types" : "the only one that it can use");
  }
  report_over_quota(subject, std::move(message), report);
  for (const FlavorOption& option : slot.options) {
    if (!within_quota(slot.total, *option.flavor->quotas)) continue;
    if (option.taint != nullptr) advise_toleration(*option.pods, *option.taint, report);
    if (option.objection != Objection::kNeedsRequest) continue;
    report.write(pods.metadata.annotations.path(*subject.workload.object).child(keys::kUnconstrainedTopology), "true");
  }
  for (const PodSet* member : slot.members | std::views::reverse) advise_less(subject, *member, best, report);
  const auto lack_of = [](const Scarcity& scarcity) { return scarcity.needed.amount - scarcity.quota.most; };
  advise_more_quota(subject, joint.needed.name == best.needed.name && lack_of(joint) > lack_of(best) ? joint : best,
                    report);
}

// Holds the slots' requests, added up, against all the flavors that any of them can use.
Scarcity joint_scarcity(const std::vector<const FlavorSlot*>& slots) {
  Scarcity scarcity;
  const FlavorSlot& first = *slots.front();
  for (const std::string& name : first.group->covered) {
    Resource needed{.name = name};
    for (const FlavorSlot* slot : slots) needed.amount = needed.amount + amount_of(slot->total, name);
    Quota offered{.resource = name};
    for (std::size_t i = 0; i < first.options.size(); ++i) {
      if (std::ranges::none_of(slots,
                               [&](const FlavorSlot* slot) { return slot->options[i].objection == Objection::kNone; }))
        continue;
      const Quota* quota = quota_for(name, *first.options[i].flavor->quotas);
      offered.most = offered.most + (quota != nullptr ? quota->most : Quantity::unlimited());
      if (quota != nullptr) offered.nominal = offered.nominal + quota->nominal;
    }
    if (!needed.amount.is_zero()) scarcity.consider(needed, offered);
  }
  return scarcity;
}

// usher sees one pod of a group, and the others may be much smaller. Only their number is certain, and that a group
// has one leader at most.
void check_pod_group_quota(const Subject& subject, const FlavorSlot& slot, Report& report) {
  const auto size = parse_size(subject.workload.metadata.annotations[keys::kPodGroupCount].text());
  if (!size || !subject.workload.kind->is_pod() || !subject.workload.kueue.pods_admitted_alone) return;
  Resources total = slot.total;
  for (Resource& resource : total) resource.amount = resource.amount * (resource.name == "pods" ? *size : *size - 1);
  const Scarcity best = least_scarce(slot, total);
  if (best.needed.amount <= best.quota.most) return;
  Finding& finding =
      report.add(error_if(best.needed.name == "pods"), queue_label_path(subject.workload),
                 fmt::format("a group of {} such pods needs at least {}", *size, needs_and_most(subject, best)),
                 "make the group smaller, or name a larger queue");
  finding.offender = subject.kueue().name;
}

void check_group_quota(const Subject& subject, const ResourceGroup& group, Report& report) {
  std::vector<const FlavorSlot*> slots;
  slots.reserve(subject.workload.pod_sets.size());
  std::vector<const FlavorSlot*> too_large;
  for (const FlavorSlot& slot : subject.flavor_options().slots) {
    if (slot.group != &group || slot.options.empty() || slot.obstacle() != FlavorSlot::Obstacle::kNone) continue;
    slots.push_back(&slot);
    const auto takes_it = [&](const FlavorOption& option) {
      return option.objection == Objection::kNone && within_quota(slot.total, *option.flavor->quotas);
    };
    if (std::ranges::any_of(slot.options, takes_it)) {
      check_pod_group_quota(subject, slot, report);
    } else {
      too_large.push_back(&slot);
    }
  }
  const bool go_together = slots.size() > 1 && !subject.workload.kueue.pods_admitted_alone;
  const Scarcity scarcity = go_together ? joint_scarcity(slots) : Scarcity();
  const bool over_in_sum = scarcity.needed.amount > scarcity.quota.most;
  // Several pod sets that are too large for one quota are one fault.
  if (too_large.size() == 1 || (!too_large.empty() && !over_in_sum)) {
    for (const FlavorSlot* slot : too_large) report_slot_over_quota(subject, *slot, scarcity, report);
    return;
  }
  if (!go_together || (!over_in_sum && fit_together(slots))) return;
  report_over_quota(
      subject,
      fmt::format(
          "the pod sets are admitted together, and need {}{}", needs_and_most(subject, scarcity),
          over_in_sum
              ? ""
              : " over several node types (flavors), but each pod set takes one type, and no choice holds them all"),
      report);
  // The pod set that takes most of the scarce resource gives way first.
  std::ranges::stable_sort(slots, std::greater(),
                           [&](const FlavorSlot* slot) { return amount_of(slot->total, scarcity.needed.name); });
  for (const FlavorSlot* slot : slots | std::views::take(2)) {
    const PodSet& pods = *slot->members.back();
    over_in_sum ? advise_less(subject, pods, scarcity, report)
                : advise_fewer_pods(subject, pods, *pods.least_admitted / 2, report);
  }
  if (over_in_sum) advise_more_quota(subject, scarcity, report);
}

void check_exceeds_quota(const Subject& subject, Report& report) {
  if (subject.flavor_options().slots.empty() || subject.kueue().cluster_queue->has_no_quota_at_all()) return;
  for (const ResourceGroup& group : subject.kueue().cluster_queue->resource_groups)
    check_group_quota(subject, group, report);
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
