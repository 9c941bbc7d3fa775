#include "validators/queue/placement.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "base/keys.h"
#include "validators/queue/tree/by_policy.h"
#include "validators/queue/tree/claims.h"
#include "validators/queue/tree/resolve.h"
#include "view/scheduler_queues.h"
#include "view/yunikorn_config.h"

namespace usher::validators {
namespace trees {
namespace {

// A longer one is no queue, and not worth reading again for each pod set.
constexpr std::size_t kLongestSharedName = 1024;

// Adds what YuniKorn and Volcano will do with each pod set.
class SchedulerPlacer {
 public:
  SchedulerPlacer(const Workload& workload, const User* user, const Context& context,
                  std::vector<Placement>& placements)
      : workload_(workload), user_(user), context_(context), placements_(placements) {
    if (placements.empty()) return;
    refused_by_policy_ = std::ranges::any_of(placements, is_refused);
    if (context.policy.queues.write_to == keys::kYuniKornQueue && context.policy.queues.tree) {
      to_be_written_ = placements.front();
    }
  }

  void run() {
    for (const PodSet& pods : workload_.pod_sets) {
      const Owner& owner = workload_.owner_of(pods);
      const bool patched = to_be_written_ && pods.patchable;
      const bool yunikorns = is_yunikorns(workload_, pods, context_, patched);
      if (yunikorns && !speaks_for_policy(keys::kYuniKornQueue)) add_yunikorn(owner, pods, patched);
      if (auto in_kai = place_in_kai(workload_, pods, context_.cluster)) placements_.push_back(std::move(*in_kai));
      const auto claim = volcano_claim(owner, pods);
      if (!claim) add_queue_of_pod_group(owner, pods);
      if (claim && (claim->volcano_job || !yunikorns) && !speaks_for_policy(claim->field->key()))
        add_volcano(*claim, owner, &pods);
    }
    for (const Owner& owner : workload_.owners) {
      if (owner.kind->makes_no_pods && owner.volcano_spec != nullptr)
        add_volcano({owner.volcano_queue, true}, owner, nullptr);
    }
  }

 private:
  // One fault, one finding.
  bool speaks_for_policy(std::string_view key) const {
    const auto& queues = context_.policy.queues;
    return refused_by_policy_ && !key.empty() && (queues.key == key || queues.write_to == key);
  }

  Question question_for(Source source, const Value& field, std::string_view usual_key) const {
    return {source, field.string(), field.exists() ? field.key() : usual_key, user_, workload_.namespace_name};
  }

  // A field outside the pod templates speaks for several pod sets, and its fault is told once.
  void add(Placement placement, const Value& field, const PodSet* pods) {
    if (field.exists()) {
      if (is_refused(placement) || field.text().size() > kLongestSharedName) told_.insert(&field);
      placement.field = workload_.path_of(field);
    }
    placement.pods = pods;
    if (is_refused(placement) && placement.source == Source::kYuniKorn && context_.cluster.yunikorn) {
      placement.rests_on = objects_behind(placement);
    }
    placements_.push_back(std::move(placement));
  }

  Placement ask_yunikorn(Question question, const PodSet& pods) const {
    const std::optional<User> recorded = context_.cluster.yunikorn ? recorded_user(pods) : std::nullopt;
    if (recorded) question.user = &*recorded;
    // YuniKorn's webhook records the submitter on Kubernetes' own kinds.
    if (recorded || user_ == nullptr || workload_.kind->is_built_into_kubernetes()) {
      Placement placement = resolve_in_yunikorn(context_.cluster, question);
      if (question.user != nullptr && context_.cluster.yunikorn) placement.user = *question.user;
      return placement;
    }
    // YuniKorn will see the operator's account, which usher does not know. It seldom fares better than the submitter.
    Placement as_submitter = resolve_in_yunikorn(context_.cluster, question);
    question.user = nullptr;
    Placement as_anyone = resolve_in_yunikorn(context_.cluster, question);
    if (as_anyone.outcome != Outcome::kUndetermined || !is_refused(as_submitter)) return as_anyone;
    as_submitter.only_probable = true;
    as_submitter.hint.text += "\nfor this kind, YuniKorn takes the operator that creates the pods as the user";
    return as_submitter;
  }

  bool some_pod_set_names_queue() {
    if (!some_names_queue_) {
      some_names_queue_ = std::ranges::any_of(workload_.pod_sets, [&](const PodSet& pods) {
        return yunikorn_field(workload_.owner_of(pods), pods).exists();
      });
    }
    return *some_names_queue_;
  }

  void add_yunikorn(const Owner& owner, const PodSet& pods, bool patched) {
    const Value& field = yunikorn_field(owner, pods);
    if (told_.contains(&field) || joins_application(workload_, pods)) return;
    Question question = question_for(Source::kYuniKorn, field, keys::kYuniKornQueue);
    if (patched && field.key() != keys::kYuniKornQueue) return add_written(question, pods);
    if (field.exists() && !field.is_string()) return add(question.answer(Outcome::kUndetermined), field, &pods);
    if (field.exists()) return add(ask_yunikorn(question, pods), field, &pods);

    if (!context_.cluster.yunikorn) return;
    // An application's first pod decides its queue.
    const bool follows = shares_application(owner, pods);
    if (follows && some_pod_set_names_queue()) return;
    Placement placement = ask_yunikorn(question, pods);
    if (is_refused(placement) && (pods.unknown.metadata || (follows && owner.kind->is_pod())))
      placement.only_probable = true;
    if (pods.unknown.metadata && !is_refused(placement)) placement = question.answer(Outcome::kUndetermined);
    placement.field = pods.metadata.labels.path(*workload_.object).child(keys::kYuniKornQueue);
    add(std::move(placement), field, &pods);
  }

  void add_written(Question question, const PodSet& pods) {
    if (!context_.cluster.yunikorn || to_be_written_->path.empty()) return;
    question.name = to_be_written_->path;
    question.key = context_.policy.queues.key;
    Placement placement = ask_yunikorn(question, pods);
    placement.field = to_be_written_->field;
    if (!is_refused(placement) || told_.insert(nullptr).second) add(std::move(placement), Value::absent(), &pods);
  }

  // Where its webhook for PodGroups is on, Volcano moves work from "default" to the namespace's queue.
  bool namespace_has_queue() const {
    const Namespace* record = context_.cluster.get<Namespace>().find(workload_.namespace_name);
    return record != nullptr && label_value(record->annotations, keys::kVolcanoQueue);
  }

  // The PodGroup's own faults are told when that is applied. Its queue's limits hold for these pods.
  void add_queue_of_pod_group(const Owner& owner, const PodSet& pods) {
    if (context_.cluster.volcano == nullptr || scheduler_of(owner, pods) != "volcano") return;
    const Value& name = pods.metadata.annotations[keys::kVolcanoPodGroup];
    const PodGroup* group = context_.cluster.get<VolcanoPodGroup>(workload_.namespace_name).find(name.text());
    if (group == nullptr || group->queue.empty()) return;
    Placement placement =
        resolve_in_volcano(context_.cluster.volcano.get(), {Source::kVolcano, group->queue, "queue"}, false);
    if (is_refused(placement)) placement.hint = "correct the queue in the PodGroup " + quote(name.text());
    placement.only_probable = true;
    add(std::move(placement), name, &pods);
  }

  // `pods` is null for a PodGroup.
  void add_volcano(const VolcanoClaim& claim, const Owner& owner, const PodSet* pods) {
    const Value& field = *claim.field;
    if (told_.contains(&field)) return;
    const QueueTree* tree = context_.cluster.volcano.get();
    const Question question = question_for(Source::kVolcano, field, claim.volcano_job ? "queue" : keys::kVolcanoQueue);
    if (tree == nullptr && (!names_queue(field) || !claim.certain)) return;
    const bool is_default = question.name.empty() || question.name == "default";
    const bool may_move = (!claim.volcano_job || pods == nullptr) && is_default && namespace_has_queue();
    if (may_move || (field.is_set() && !field.is_string()))
      return add(question.answer(Outcome::kUndetermined), field, pods);

    Placement placement = resolve_in_volcano(tree, question, claim.volcano_job);
    if (!claim.certain && !is_refused(placement)) placement = question.answer(Outcome::kUndetermined);
    if (!claim.certain || (placement.outcome == Outcome::kStopped && owner.runs_on_a_schedule))
      placement.only_probable = true;
    if (is_refused(placement) && tree != nullptr) {
      const std::string_view missing = is_default ? "default" : question.name;
      placement.rests_on = {object_name<VolcanoQueue>(placement.queue_is_missing ? missing : "")};
    }
    if (!field.exists()) {
      if (claim.volcano_job && is_refused(placement) && !told_.insert(owner.object).second) return;
      placement.field = claim.volcano_job ? workload_.path_of(*owner.volcano_spec).child("queue")
                                          : pods->metadata.annotations.path(*workload_.object).child(question.key);
    }
    add(std::move(placement), field, pods);
  }

  const Workload& workload_;
  const User* user_;
  const Context& context_;
  std::vector<Placement>& placements_;
  bool refused_by_policy_ = false;
  std::optional<Placement> to_be_written_;  // the policy's, if its path goes to YuniKorn
  std::optional<bool> some_names_queue_;
  std::set<const Value*> told_;
};

}  // namespace
}  // namespace trees

std::vector<ObjectName> objects_behind(const Placement& placement) {
  switch (placement.source) {
    case Placement::Source::kYuniKorn: return {object_name<YuniKornDefaults>(), object_name<YuniKornConfigs>()};
    case Placement::Source::kVolcano: return {object_name<VolcanoQueue>()};
    case Placement::Source::kKai: return {object_name<KaiQueue>()};
    case Placement::Source::kPolicy: break;
  }
  return {};
}

std::vector<Placement> place(const Workload& workload, const User* user, const Context& context,
                             std::string_view recorded) {
  std::vector<Placement> placements = trees::place_by_policy(workload, user, context, recorded);
  trees::SchedulerPlacer(workload, user, context, placements).run();
  return placements;
}

}  // namespace usher::validators
