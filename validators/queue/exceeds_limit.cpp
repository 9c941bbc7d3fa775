#include "validators/gang/gang.h"
#include "validators/queue/queue_limits.h"
#include "validators/resizing.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// Holds the pods of one placement, and their gang, against its queue's limits.
class LimitCheck {
 public:
  LimitCheck(const Subject& subject, const Placement& placement, Report& report)
      : subject_(subject),
        placement_(placement),
        report_(report),
        owner_(placement.pods != nullptr ? subject.workload.owner_of(*placement.pods)
                                         : subject.workload.owners.front()),
        limits_(limits_of(*placement.queue, placement.user ? &*placement.user : nullptr)) {}

  // Each returns whether it reported.
  bool check_one_pod() {
    return placement_.pods != nullptr && placement_.pods->count != 0 &&
           std::ranges::any_of(limits_, [&](const QueueLimit& limit) {
             const Quantity needed = taken_by(*placement_.pods, limit);
             if (needed <= limit.most.amount) return false;
             refuse(name_one_pod(subject_.workload, *placement_.pods), needed, limit);
             advise_smaller_pods(subject_, *placement_.pods, limit.most.name, limit.most.amount, report_);
             return true;
           });
  }

  bool check_gang() {
    const bool is_yunikorns = placement_.source == Placement::Source::kYuniKorn;
    const std::optional<Gang> gang = is_yunikorns ? std::nullopt : gang_of(subject_, owner_);
    const std::vector<TaskGroup> groups =
        is_yunikorns ? read_task_groups(placement_.pods->metadata.annotations[kTaskGroups]) : std::vector<TaskGroup>();
    if (gang && gang->minimum > gang->pods) return false;
    return std::ranges::any_of(limits_, [&](const QueueLimit& limit) {
      const Value& stated = is_yunikorns ? Value::absent() : (*owner_.gang.resources)[limit.most.name];
      Quantity needed = Quantity::parse(stated.text()).value_or(Quantity());
      if (gang)
        needed = std::max(
            needed, least_taken(subject_, owner_, *gang, [&](const PodSet& pods) { return taken_by(pods, limit); }));
      for (const TaskGroup& group : groups) {
        needed = needed + (limit.most.name == "pods" ? Quantity::units(1) : amount_of(group.each, limit.most.name)) *
                              group.members;
      }
      if (needed <= limit.most.amount) return false;
      refuse("the gang starts only as a whole, and", needed, limit);
      if (Quantity::parse(stated.text()) == needed) {
        report_.write(stated, limit.most.amount.text()).smaller_pods();
      } else if (gang) {
        advise_smaller_gang(subject_, owner_, *gang, (limit.most.amount * gang->minimum).holds(needed), report_);
      }
      return true;
    });
  }

 private:
  Quantity taken_by(const PodSet& pods, const QueueLimit& limit) const {
    return limit.most.name == "pods" ? Quantity::units(1)
                                     : amount_of(subject_.scheduler_requests(pods), limit.most.name);
  }

  void refuse(const std::string& who, Quantity needed, const QueueLimit& limit) {
    const std::string queue = printable(limit.set_by->path);
    Finding& finding = report_.add(
        error_if(!placement_.only_probable), placement_.field,
        fmt::format("{} needs {} {}; the queue {} allows {}at most {}", who, needed.text(), printable(limit.most.name),
                    queue, limit.for_whom.empty() ? "" : limit.for_whom + ' ', limit.most.amount.text()),
        {});
    finding.offender = placement_.path;
    finding.grows_with_request = true;
    finding.rests_on = objects_behind(placement_);
    advise_other_queues();
    ask_for_quota("the queue " + limit.set_by->path, needed - limit.most.amount, limit.most.name, report_);
  }

  void advise_other_queues() {
    constexpr std::size_t kMostTried = 8;
    const Queue* root = placement_.queue;
    while (root->parent != nullptr) root = root->parent;
    std::vector<const Queue*> found{root};
    for (std::size_t next = 0, tried = 0; next < found.size() && next < 8 * kMostTried && tried < kMostTried; ++next) {
      const Queue& queue = *found[next];
      found.insert(
          found.end(), queue.children.begin(),
          queue.children.begin() + static_cast<std::ptrdiff_t>(std::min(queue.children.size(), 8 * kMostTried)));
      if (!queue.is_leaf || &queue == placement_.queue || placement_.only_probable) continue;
      report_.write(placement_.field, placement_.source == Placement::Source::kYuniKorn ? queue.path : queue.name);
      ++tried;
    }
  }

  const Subject& subject_;
  const Placement& placement_;
  Report& report_;
  const Owner& owner_;
  std::vector<QueueLimit> limits_;
};

void check_exceeds_limit(const Subject& subject, Report& report) {
  const Queue* gang_checked_in = nullptr;
  for (const Placement& placement : subject.placements()) {
    if (placement.source == Placement::Source::kPolicy || placement.queue == nullptr) continue;
    if (placement.outcome != Placement::Outcome::kPlaced && placement.outcome != Placement::Outcome::kRedirected)
      continue;
    LimitCheck check(subject, placement, report);
    const bool has_own_gang = placement.pods != nullptr && placement.pods->metadata.annotations.has(kTaskGroups);
    if (check.check_one_pod()) return;
    if ((std::exchange(gang_checked_in, placement.queue) != placement.queue || has_own_gang) && check.check_gang())
      return;
  }
}

}  // namespace

extern constinit const Rule kExceedsLimitRule{
    .id = "queue/exceeds-limit",
    .needs = Needs::kCluster,
    .stops_at = Stage::kQueue,
    .is_about_size = true,
    .summary = "One pod, or a gang, needs more than a queue of YuniKorn, Volcano or KAI ever allows.",
    .explanation =
        "The limits are YuniKorn's `max` and its `limits` for users and groups, Volcano's `capability` and KAI's "
        "`limit`, of the queue and of each queue above it. Pods that can run in turns are counted one at a time.",
    .example = {.diff = R"(
 apiVersion: batch.volcano.sh/v1alpha1
 kind: Job
 metadata: {name: train}
 spec:
   queue: lab
   tasks:
     - name: worker
-      replicas: 3
+      replicas: 2
       template:
         spec: {containers: [{name: main, image: trainer, resources: {requests: {cpu: 4}}}]}
)",
                .cluster = R"(
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: lab}
spec:
  capability: {cpu: 8}
)"},
    .check = check_exceeds_limit,
};

}  // namespace usher::validators
