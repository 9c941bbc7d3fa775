#include "validators/advice.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/keys.h"
#include "validators/queue/other_queues.h"
#include "validators/stages.h"

namespace usher::validators {
namespace {

constexpr std::size_t kMostRemedies = 3;
// How many further changes a remedy may need before it is given up.
constexpr int kMostFollowUps = 8;
// A trial costs one step for each value of the object, and this many for the rules that run whatever its size.
constexpr std::int64_t kStepsPerTrial = 100;
constexpr std::int64_t kStepsInWebhook = 1'700;
constexpr std::int64_t kStepsInCommand = 150'000;

std::int64_t values_in(const Value& value) {
  std::int64_t count = 1;
  for (const Value& child : value.is_array() ? value.items() : value.members()) count += values_in(child);
  return count;
}

// Numbers in the message change as a remedy takes effect, so they are no part of what makes two findings the same.
std::string place_of(const Finding& finding) {
  return std::string(finding.rule) + finding.path.pointer() + '\n' + finding.offender + '\n' + finding.cause;
}

bool is_about_starting(const Finding& finding) {
  const Rule& rule = RuleSet().find(finding.rule) != nullptr ? RuleSet().of(finding) : Rule();
  return rule.stops_at >= Stage::kQueue || rule.is_about_size;
}

bool is_command(const Subject& subject) { return subject.door == Door::kFile || subject.door == Door::kStored; }

void sort_by_cost(std::vector<Remedy>& remedies) { std::ranges::stable_sort(remedies, {}, &Remedy::cost); }

// Whether `next` sets or removes each field that `earlier` sets, so that `earlier` need not be told.
bool sets_again(const Remedy& next, const Remedy& earlier) {
  return std::ranges::all_of(earlier.edits, [&](const FieldEdit& edit) {
    return edit.action == FieldEdit::Action::kSet && std::ranges::any_of(next.edits, [&](const auto& later) {
             return (later.action == edit.action || later.action == FieldEdit::Action::kRemove) &&
                    later.path == edit.path;
           });
  });
}

bool is_part_of(const Remedy& part, const Remedy& whole) {
  return part.text == whole.text ||
         std::ranges::all_of(part.edits, [&](const auto& edit) { return std::ranges::count(whole.edits, edit) > 0; });
}

// A tried remedy for one obstacle to starting clears them all, so it also serves a finding that has none of its own.
void share_tried_remedy(std::vector<Finding>& findings) {
  const auto has_tried = [](const Finding& finding) { return std::ranges::any_of(finding.remedies, &Remedy::tried); };
  const auto source = std::ranges::find_if(
      findings, [&](const Finding& finding) { return is_about_starting(finding) && has_tried(finding); });
  if (source == findings.end()) return;
  for (Finding& finding : findings) {
    if (!is_about_starting(finding) || has_tried(finding) || sure_remedy(finding) != nullptr) continue;
    finding.remedies = {*std::ranges::find_if(source->remedies, &Remedy::tried)};
    finding.remedies[0].sure = false;
    finding.hint = finding.remedies[0].text;
  }
}

Remedy as_one(const std::vector<Remedy>& changes) {
  Remedy whole = changes.front();
  for (const Remedy& change : std::span(changes).subspan(1)) {
    if (whole.text.find(change.text) == std::string::npos) whole.text += ", and " + change.text;
    whole.edits.insert(whole.edits.end(), change.edits.begin(), change.edits.end());
    whole.cost = std::max(whole.cost, change.cost);
    whole.sure = false;
  }
  return whole;
}

class Adviser {
 public:
  Adviser(const Subject& subject, const std::vector<Finding>& findings, std::span<const Finding> later)
      : subject_(subject),
        steps_per_trial_(kStepsPerTrial + values_in(*subject.workload.object)),
        steps_(is_command(subject) ? kStepsInCommand : kStepsInWebhook) {
    for (const Finding& finding : findings) known_.insert(place_of(finding));
    for (const Finding& finding : later) known_.insert(place_of(finding));
  }

  void advise(Finding& finding) {
    std::vector<Remedy> offered = std::exchange(finding.remedies, {});
    const std::size_t own = offered.size();
    if (subject_.context.rules.of(finding).depends_on_queue && !std::exchange(offered_queues_, true)) {
      for (Remedy& other : other_queues(subject_)) {
        if (std::ranges::find(offered, other.edits, &Remedy::edits) == offered.end())
          offered.push_back(std::move(other));
      }
    }
    std::vector<std::size_t> order(offered.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return offered[i].cost; });

    bool hint_holds = !finding.hint.empty();
    std::vector<Remedy> unproven;
    std::string other_ways;
    for (const std::size_t i : order) {
      Remedy& remedy = offered[i];
      const bool is_own = i < own;
      // One other queue is enough where something else may help too.
      if (finding.remedies.size() == kMostRemedies || (!is_own && !other_ways.empty() && own > 1)) continue;
      const bool can_try = !remedy.edits.empty() && steps_ >= steps_per_trial_;
      const int follow_ups = is_own || (finding.remedies.empty() && own <= 1) ? kMostFollowUps : 0;
      std::optional<Remedy> works = can_try ? tried(remedy, finding, follow_ups) : std::nullopt;
      const bool is_unchanged = works && works->edits == remedy.edits;
      const bool is_disproven = can_try && !works && steps_ >= steps_per_trial_;
      if (is_own && !remedy.sure && (works ? !is_unchanged : is_disproven)) hint_holds = false;
      // A longer way round to a remedy that is offered already is no choice of its own.
      if (works && std::ranges::any_of(finding.remedies, [&](const Remedy& kept) { return is_part_of(kept, *works); }))
        continue;
      if (works && std::erase_if(finding.remedies,
                                 [&](const Remedy& kept) { return !kept.sure && is_part_of(*works, kept); }) > 0)
        hint_holds = false;
      if (works && !is_own) other_ways += (other_ways.empty() ? "" : "\nor ") + works->text;
      if (works) finding.remedies.push_back(std::move(*works));
      // `usher fix` makes a sure repair even if that brings another fault to light.
      if (is_own && !is_unchanged && (remedy.sure || (!works && !is_disproven))) unproven.push_back(std::move(remedy));
    }
    // Where nothing else helps, another queue may, together with further changes.
    for (std::size_t i = own; i < offered.size() && finding.remedies.empty() && own > 1; ++i) {
      if (std::optional<Remedy> works = tried(offered[i], finding, kMostFollowUps)) {
        finding.remedies.push_back(std::move(*works));
        hint_holds = false;
      }
    }
    // The line to write comes before advice that is only words.
    if (hint_holds && !other_ways.empty())
      finding.hint = own == 0 ? other_ways + '\n' + finding.hint : finding.hint + "\nor " + other_ways;
    sort_by_cost(finding.remedies);
    add_unproven(finding, unproven);
    if (!hint_holds) write_hint(finding);
  }

  // Where several faults keep a workload from starting, a program that applies one patch needs one that resolves them
  // all.
  void add_remedy_for_all(Finding& finding) {
    if (finding.remedies.empty() || !finding.remedies.front().tried) return;
    wants_all_ = true;
    std::optional<Remedy> for_all = tried(finding.remedies.front(), finding, kMostFollowUps);
    if (!for_all || for_all->edits == finding.remedies.front().edits) return;
    if (finding.remedies.size() >= kMostRemedies)
      finding.remedies.erase(finding.remedies.end() - (finding.remedies.back().sure ? 2 : 1));
    finding.remedies.insert(finding.remedies.begin(), std::move(*for_all));
  }

 private:
  static void add_unproven(Finding& finding, std::vector<Remedy>& unproven) {
    const bool has_tried = !finding.remedies.empty();
    for (Remedy& remedy : unproven) {
      const bool has_room = !has_tried && finding.remedies.size() < kMostRemedies;
      if (!remedy.sure && !has_room) continue;
      if (!remedy.sure && !remedy.edits.empty()) remedy.text.insert(0, "perhaps ");
      finding.remedies.push_back(std::move(remedy));
    }
  }

  static void write_hint(Finding& finding) {
    if (finding.remedies.empty() && finding.hint.empty())
      finding.hint = "no small change to the workload resolves this";
    if (finding.remedies.empty()) return;
    finding.hint.clear();
    for (const Remedy& remedy : finding.remedies) finding.hint += (finding.hint.empty() ? "" : "\nor ") + remedy.text;
  }

  // One remedy that leads nowhere must not use up the steps of the others.
  std::optional<Remedy> tried(const Remedy& remedy, const Finding& target, int follow_ups) {
    constexpr std::int64_t kMostTrialsForOne = 40;
    const std::int64_t kept = std::max<std::int64_t>(steps_ - (kMostTrialsForOne * steps_per_trial_), 0);
    steps_ -= kept;
    std::optional<Remedy> works = completed({remedy}, target, follow_ups);
    steps_ += kept;
    return works;
  }

  // The changes as one remedy, with all that they need besides. Nothing if that does not work.
  std::optional<Remedy> completed(const std::vector<Remedy>& changes, const Finding& target, int follow_ups) {
    if (steps_ < steps_per_trial_) return std::nullopt;
    Remedy remedy = as_one(changes);
    steps_ -= steps_per_trial_;
    const Workload& original = subject_.workload;
    std::optional<EditedObject> copy = with_edits(*original.object, remedy.edits);
    if (!copy) return std::nullopt;
    const Value& object = copy->document.root();
    const Kind* kind = find_kind(object["apiVersion"].text(), object["kind"].text(), subject_.policy.kinds);
    Workload workload = decode(object, kind != nullptr ? *kind : *original.kind, original.namespace_name,
                               subject_.cluster, subject_.policy.kinds);
    if (original.kind->is_pod() && !original.kueue.pods_admitted_alone) {
      // The pod stands for its group, whose other pods get the same change.
      workload.kueue.pods_admitted_alone = false;
      workload.pod_sets[0].count = workload.pod_sets[0].least_admitted = original.pod_sets[0].count;
      workload.pod_sets[0].runs_together = true;
    }
    // /mutate runs few rules, and the copy has to pass them all.
    const Door door = subject_.door == Door::kMutate ? Door::kValidate : subject_.door;
    const Subject changed(workload,
                          {.door = door,
                           .user = subject_.user,
                           .has_placeholders = subject_.has_placeholders,
                           .is_partial = subject_.is_partial},
                          subject_.context);
    Judgement judgement = judge(changed);
    set_aside_later_stages(changed, judgement.findings);
    const std::string target_place = place_of(target);
    const auto left = std::ranges::find_if(judgement.findings, [&](const Finding& finding) {
      const std::string place = place_of(finding);
      return place == target_place || !known_.contains(place) ||
             ((wants_all_ || is_about_starting(target)) && is_about_starting(finding)) ||
             (wants_all_ && finding.severity == Severity::kError);
    });
    if (left == judgement.findings.end()) {
      remedy.tried = true;
      remedy.patch = std::move(copy->patch);
      return remedy;
    }
    sort_by_cost(left->remedies);
    for (const Remedy& next : left->remedies) {
      if (follow_ups == 0 || next.edits.empty()) continue;
      if (std::ranges::find(changes, next.edits, &Remedy::edits) != changes.end()) continue;
      std::vector<Remedy> more = changes;
      std::erase_if(more, [&](const Remedy& earlier) { return sets_again(next, earlier); });
      more.push_back(next);
      if (std::optional<Remedy> works = completed(more, target, follow_ups - 1)) return works;
    }
    return std::nullopt;
  }

  const Subject& subject_;
  const std::int64_t steps_per_trial_;
  std::int64_t steps_;
  std::set<std::string> known_;
  bool offered_queues_ = false;
  bool wants_all_ = false;
};

}  // namespace

void advise(const Subject& subject, std::vector<Finding>& findings, std::span<const Finding> later) {
  if (findings.empty()) return;
  Adviser adviser(subject, findings, later);
  for (Finding& finding : findings) adviser.advise(finding);
  share_tried_remedy(findings);
  // The webhook's answer has no room for a patch.
  if (!is_command(subject) || std::ranges::all_of(findings, is_about_starting) ||
      std::ranges::none_of(findings, is_about_starting))
    return;
  for (Finding& finding : findings) adviser.add_remedy_for_all(finding);
}

}  // namespace usher::validators
