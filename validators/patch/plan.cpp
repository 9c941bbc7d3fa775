#include "validators/patch/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/keys.h"
#include "base/text.h"
#include "validators/patch/additions.h"
#include "validators/patch/writer.h"
#include "validators/update.h"
#include "workload/report.h"

namespace usher::validators {
namespace {

struct Plan {
  std::string queue_path;
  Additions additions;
};

bool holds(const std::vector<Addition>& additions, const Addition& addition) {
  return std::ranges::find(additions, addition) != additions.end();
}

// What usher gives an object that holds nothing of usher's.
Plan plan_afresh(const Subject& subject) {
  Plan plan;
  const Placement* placement = subject.policy_queue();
  if (placement != nullptr && placement->outcome != Placement::Outcome::kForbidden) plan.queue_path = placement->path;

  const std::string& write_to = subject.policy.queues.write_to;
  for (const PodSet& pods : subject.workload.pod_sets) {
    std::vector<Addition>& additions = plan.additions.emplace_back();
    if (!pods.patchable) continue;
    if (const auto& label = subject.label_request(pods).addition)
      additions.push_back({true, label->key, label->values[0]});
    if (!write_to.empty() && !plan.queue_path.empty() && !pods.metadata.labels.has(write_to) &&
        !pods.metadata.annotations.has(write_to)) {
      additions.push_back({false, write_to, plan.queue_path});
    }
  }
  return plan;
}

Plan plan_without(const Additions& ours, const Subject& subject, const Request& request) {
  if (std::ranges::all_of(ours, &std::vector<Addition>::empty)) return plan_afresh(subject);
  const Workload& patched = subject.workload;
  const Document written = without(patched, ours);
  const Workload workload =
      decode(written.root(), *patched.kind, patched.namespace_name, subject.cluster, subject.policy.kinds);
  Plan plan = plan_afresh(Subject(workload, request, subject.context, subject.recorded_queue));
  plan.additions.resize(ours.size());
  return plan;
}

// A Job and its kin take new scheduling fields only while they are suspended and have not started.
bool templates_may_change(const Workload& now, const Workload& before) {
  const auto waits = [](const Workload& workload) {
    const Value& object = *workload.object;
    return (object.at("spec.suspend").is_true() || object.at("spec.runPolicy.suspend").is_true()) &&
           !object.at("status.startTime").is_set();
  };
  return now.kind->templates_mutable || (waits(now) && waits(before));
}

// An update keeps what usher added earlier, unless the user changed what that came from.
Plan plan_update(Additions& ours, const Subject& subject, const Workload& before, const Request& request,
                 bool may_decide) {
  const Workload& now = subject.workload;
  const Additions recorded = recorded_additions(before);
  const std::vector<const PodSet*> earlier = earlier_pod_sets(now, before);
  const auto position = [&](std::size_t i) { return static_cast<std::size_t>(earlier[i] - before.pod_sets.data()); };

  Plan kept{std::string(before.metadata.annotations[keys::kQueuePath].string()), Additions(earlier.size())};
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (earlier[i] == nullptr) continue;
    for (const Addition& addition : recorded[position(i)]) {
      const bool stands = addition.stands_in(now.pod_sets[i]);
      if (stands && !holds(ours[i], addition)) ours[i].push_back(addition);
      if (stands || !addition.map_in(now.pod_sets[i]).has(addition.key)) kept.additions[i].push_back(addition);
    }
  }
  if (!may_decide) return kept;

  const bool requeued = names_another_queue(now, before, subject.policy);
  Plan fresh = plan_without(ours, subject, request);
  if (requeued) {
    kept.queue_path = fresh.queue_path;
  } else if (subject.policy.queues.tree && std::ranges::none_of(subject.placements(), &Placement::is_recorded)) {
    kept.queue_path.clear();  // usher cannot have written it
  }
  if (!templates_may_change(now, before)) return kept;

  const Plan unchanged =
      plan_without(recorded, Subject(before, request, subject.context, subject.recorded_queue), request);
  // A server-side apply while usher is away drops an added entry, and leaves the record of it.
  const Additions listed = listed_additions(before);
  for (std::size_t i = 0; i < earlier.size(); ++i) {
    if (requeued || earlier[i] == nullptr || fresh.additions[i] != unchanged.additions[position(i)] ||
        (listed[position(i)] != recorded[position(i)] && listed[position(i)] == fresh.additions[i])) {
      kept.additions[i] = std::move(fresh.additions[i]);
    }
  }
  return kept;
}

// Past Kubernetes' limit for annotations, usher's own would get the object refused.
bool has_room(const StringMap& annotations, std::size_t more) {
  constexpr std::size_t kKeys = keys::kQueuePath.size() + keys::kPatched.size();
  std::size_t size = bytes_in(*annotations.node) + kKeys + more;
  for (const auto key : {keys::kQueuePath, keys::kPatched}) {
    if (annotations.has(key)) size -= key.size() + annotations[key].text().size();
  }
  return size <= kMostAnnotationBytes;
}

void write_pod_set(PatchWriter& writer, const PodSet& pods, const std::vector<Addition>& ours,
                   std::vector<Addition>& wanted) {
  std::erase_if(wanted, [&](const Addition& addition) { return !PatchWriter::can_write(addition.map_in(pods)); });
  for (const Addition& addition : ours) {
    if (!holds(wanted, addition)) writer.remove(addition.map_in(pods), addition.key);
  }
  for (const Addition& addition : wanted) writer.set(addition.map_in(pods), addition.key, addition.value);
}

void announce(const Subject& subject, const PodSet& pods, const PodSet* earlier, const std::vector<Addition>& ours,
              const std::vector<Addition>& wanted, Decision& decision) {
  const auto say = [&](const Addition& addition, std::string_view change) {
    decision.notices.push_back(fmt::format("{} {} {}", name_pods(subject.workload, pods), change,
                                           printable(addition.key + '=' + addition.value)));
  };
  for (const Addition& addition : ours) {
    if (addition.in_node_selector && !holds(wanted, addition)) say(addition, "no longer selects nodes with");
  }
  for (const Addition& addition : wanted) {
    if (addition.stands_in(pods) || (earlier != nullptr && addition.stands_in(*earlier))) continue;
    if (!addition.in_node_selector) continue;
    say(addition, "will run only on nodes with");
    decision.notices.back() += subject.label_request(pods).expression.field != nullptr
                                   ? ": its label expression was added to its nodeSelector"
                                   : ": its queue's default label was added to its nodeSelector";
  }
}

}  // namespace

void plan_patch(const Subject& subject, const Workload* before, const Request& request, Decision& decision) {
  const bool may_decide = decision.mode != Mode::kAudit;
  const Workload& workload = subject.workload;
  PatchWriter writer(*workload.object);
  if (!may_decide && before == nullptr) {
    writer.remove(workload.metadata.annotations, keys::kQueuePath);  // the user wrote it
    decision.patch = writer.take();
    return;
  }
  Additions ours = recorded_additions(workload);
  Plan plan = before == nullptr ? plan_without(ours, subject, request)
                                : plan_update(ours, subject, *before, request, may_decide);

  const auto earlier =
      before == nullptr ? std::vector<const PodSet*>(ours.size()) : earlier_pod_sets(workload, *before);
  for (std::size_t i = 0; i < ours.size(); ++i) {
    write_pod_set(writer, workload.pod_sets[i], ours[i], plan.additions[i]);
    announce(subject, workload.pod_sets[i], earlier[i], ours[i], plan.additions[i], decision);
  }

  const StringMap& annotations = workload.metadata.annotations;
  const std::string record = to_record(plan.additions);
  const bool fits = has_room(annotations, plan.queue_path.size() + record.size());
  const auto note = [&](std::string_view key, std::string_view value) {
    value.empty() || !fits ? writer.remove(annotations, key) : writer.set(annotations, key, value);
  };
  note(keys::kQueuePath, plan.queue_path);
  note(keys::kPatched, record);
  // `kubectl create job --from=cronjob` copies only the Job template, so the queue has to be there too.
  if (workload.kind->queue_site == QueueSite::kJobTemplate && !workload.pod_sets.empty()) {
    const StringMap& of_jobs = workload.pod_sets.front().job_metadata.annotations;
    plan.queue_path.empty() || !has_room(of_jobs, plan.queue_path.size())
        ? writer.remove(of_jobs, keys::kQueuePath)
        : writer.set(of_jobs, keys::kQueuePath, plan.queue_path);
  }
  decision.patch = writer.take();
}

}  // namespace usher::validators
