#include "validators/advice/trial.h"

#include <algorithm>

#include "base/keys.h"
#include "validators/judge.h"
#include "validators/patch/additions.h"
#include "validators/queue/other_queues.h"
#include "validators/stages.h"

namespace usher::validators {
namespace {

// A trial costs one step for each value of the object, and this many for the rules that run whatever its size.
constexpr std::int64_t kStepsPerTrial = 100;
// The webhook and the commands have the same budget, so that they give the same advice.
constexpr std::int64_t kSteps = 150'000;

std::int64_t values_in(const Value& value) {
  std::int64_t count = 1;
  for (const Value& child : value.is_array() ? value.items() : value.members()) count += values_in(child);
  return count;
}

}  // namespace

Trials::Trials(const Subject& subject, const Request& request, std::span<const Finding> told,
               std::span<const Finding> later)
    : subject_(subject),
      request_(request),
      steps_(kSteps),
      steps_per_trial_(kStepsPerTrial + values_in(*subject.workload.object)),
      told_(told),
      later_(later) {
  // /mutate runs few rules, and the copy has to pass them all.
  if (request_.door == Door::kMutate) request_.door = Door::kValidate;
}

std::optional<Outcome> Trials::run(std::span<const FieldEdit> edits, Stage stage) {
  steps_ -= steps_per_trial_;
  const Workload& original = subject_.workload;
  std::optional<EditedObject> copy = with_edits(*original.object, edits);
  if (!copy) return std::nullopt;
  const Value& object = copy->document.root();
  const Kind* kind = request_.kind != nullptr
                         ? request_.kind
                         : find_kind(object["apiVersion"].text(), object["kind"].text(), subject_.policy.kinds);
  Workload workload = decode(object, kind != nullptr ? *kind : *original.kind, original.namespace_name,
                             subject_.cluster, subject_.policy.kinds);
  if (original.kind->is_pod() && !original.kueue.pods_admitted_alone) {
    // The pod stands for its group, whose other pods get the same change.
    workload.kueue.pods_admitted_alone = false;
    workload.pod_sets[0].count = workload.pod_sets[0].least_admitted = original.pod_sets[0].count;
    workload.pod_sets[0].runs_together = true;
  }
  Outcome outcome{effect_of(edits, original, workload, stage), std::move(copy->patch)};
  if (outcome.effect.does_harm) return std::nullopt;
  request_.object = &object;
  const Subject subject(workload, request_, subject_.context);
  outcome.findings = judge(subject).findings;
  set_aside_later_stages(subject, outcome.findings);
  return outcome;
}

bool Trials::was_there_before(const Finding& finding) const {
  const auto is_it = [&](const Finding& before) { return is_same_fault(before, finding); };
  return std::ranges::any_of(told_, is_it) || std::ranges::any_of(later_, is_it);
}

std::span<const Remedy> Trials::other_queues() const { return subject_.get<validators::other_queues>(); }

bool Trials::undoes_patch(const Remedy& change) const {
  const FieldEdit& edit = change.edits.front();
  if (subject_.door != Door::kValidate || change.edits.size() > 1 || edit.action != FieldEdit::Action::kRemove)
    return false;
  if (edit.path.last_key() == keys::kQueuePath) return true;
  const Workload& workload = subject_.workload;
  const Additions additions = recorded_additions(workload);
  return std::ranges::any_of(workload.pod_sets, [&](const PodSet& pods) {
    return std::ranges::any_of(additions[subject_.position_of(pods)], [&](const Addition& addition) {
      return addition.key == edit.path.last_key() && addition.map_in(pods).path(*workload.object) == edit.path.parent();
    });
  });
}

const Rule& Trials::rule_of(const Finding& finding) const { return subject_.context.rules.of(finding); }

bool Trials::is_about_starting(const Finding& finding) const {
  const Rule& rule = rule_of(finding);
  return rule.is_about_size || rule.depends_on_queue ||
         (finding.stage >= Stage::kQueue && finding.stage != Stage::kNone);
}

bool is_same_fault(const Finding& one, const Finding& other) {
  return one.rule == other.rule && one.path == other.path && one.offender == other.offender && one.cause == other.cause;
}

}  // namespace usher::validators
