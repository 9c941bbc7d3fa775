#include "validators/advice/search.h"

#include <algorithm>
#include <tuple>

#include "validators/advice/wording.h"

namespace usher::validators {
namespace {

// For the same job, and again for a smaller one.
constexpr int kMostTrials = 32;
constexpr std::size_t kEnoughOfSameJob = 2;

// Changes to be made together.
struct Candidate {
  std::vector<Remedy> changes;
  Remedy::Cost cost = Remedy::Cost::kSameWork;
  // Grows with each change, and with each better remedy that was passed over for it.
  std::size_t detour = 0;

  bool changes_work() const { return cost > Remedy::Cost::kAdministrator; }
  auto rank() const { return std::tuple(changes_work(), detour, cost); }
  std::vector<FieldEdit> edits() const {
    std::vector<FieldEdit> all;
    for (const Remedy& change : changes) all.insert(all.end(), change.edits.begin(), change.edits.end());
    return all;
  }
};

// Whether `next` sets or removes each field that `earlier` sets, so that `earlier` need not be told.
bool supersedes(const Remedy& next, const Remedy& earlier) {
  return std::ranges::all_of(earlier.edits, [&](const FieldEdit& edit) {
    return edit.action == FieldEdit::Action::kSet && std::ranges::any_of(next.edits, [&](const FieldEdit& later) {
             return (later.action == edit.action || later.action == FieldEdit::Action::kRemove) &&
                    later.path == edit.path;
           });
  });
}

bool holds_all(std::span<const FieldEdit> whole, std::span<const FieldEdit> part) {
  return std::ranges::all_of(part, [&](const FieldEdit& edit) { return std::ranges::count(whole, edit) > 0; });
}

class Search {
 public:
  Search(const Finding& target, Goal goal, Trials& trials) : target_(target), goal_(goal), trials_(trials) {}

  Found run() && {
    extend({}, target_);
    for (const bool changes_work : {false, true}) {
      const std::size_t wanted = found_.remedies.size() + (changes_work ? 1 : kEnoughOfSameJob);
      for (int left = kMostTrials; left > 0 && found_.remedies.size() < wanted && trials_.can_go_on();) {
        const auto best = std::ranges::min_element(open_, {}, &Candidate::rank);
        if (best == open_.end() || best->changes_work() != changes_work) break;
        Candidate candidate = std::move(*best);
        open_.erase(best);
        if (!is_worth_trying(candidate)) continue;
        try_out(std::move(candidate));
        --left;
      }
      std::erase_if(open_, std::not_fn(&Candidate::changes_work));
    }
    return std::move(found_);
  }

 private:
  // Opens a candidate for each way to resolve `finding` on top of `base`.
  void extend(const Candidate& base, const Finding& finding) {
    std::size_t passed_over = 0;
    std::size_t smaller_passed_over = 0;
    const auto add = [&](const Remedy& next) {
      if (next.edits.empty()) return;
      Candidate more = base;
      std::erase_if(more.changes, [&](const Remedy& earlier) { return supersedes(next, earlier); });
      more.changes.push_back(next);
      more.cost = std::ranges::max(more.changes, {}, &Remedy::cost).cost;
      // To make a change in one more pod set is to go on along the same way.
      if (std::ranges::count(base.changes, next.text, &Remedy::text) == 0)
        more.detour += 1 + (next.changes_work() ? smaller_passed_over++ : passed_over++);
      if (is_few_changes(more.changes)) open_.push_back(std::move(more));
    };
    std::ranges::for_each(finding.remedies, add);
    if (trials_.rule_of(finding).depends_on_queue) std::ranges::for_each(trials_.other_queues(), add);
  }

  bool is_worth_trying(const Candidate& candidate) {
    std::vector<FieldEdit> edits = candidate.edits();
    // Once something works, only a choice that is as simple is of use.
    if (!found_.remedies.empty() && candidate.changes.size() > std::max(shortest_, std::size_t{1})) return false;
    const auto is_contained = [&](const Remedy& offered) { return holds_all(edits, offered.edits); };
    const auto is_the_same = [&](const auto& other) { return other.size() == edits.size() && holds_all(other, edits); };
    if (std::ranges::any_of(found_.remedies, is_contained) || std::ranges::any_of(tried_, is_the_same)) return false;
    tried_.push_back(std::move(edits));
    return true;
  }

  bool is_in_the_way(const Finding& finding) const {
    return is_same_fault(finding, target_) || !trials_.was_there_before(finding) ||
           (goal_ >= Goal::kStarting && trials_.is_about_starting(finding)) ||
           (goal_ == Goal::kEverything && finding.is_obstacle());
  }

  void try_out(Candidate candidate) {
    std::optional<Outcome> outcome = trials_.run(tried_.back(), target_.stage);
    if (!outcome) return;
    const Effect& effect = outcome->effect;
    if (!effect.difference.empty() && !candidate.changes_work()) {
      // Its rule took it for the same job, so it waits for its turn among the smaller ones.
      candidate.cost = candidate.changes.back().cost =
          effect.changes_count ? Remedy::Cost::kFewerPods : Remedy::Cost::kSmallerPods;
      tried_.pop_back();
      return open_.push_back(std::move(candidate));
    }
    const auto left = std::ranges::find_if(outcome->findings, [&](const Finding& one) { return is_in_the_way(one); });
    if (left != outcome->findings.end()) {
      if (!found_.partial) note_if_partial(candidate, *outcome);
      return extend(candidate, *left);
    }
    Remedy& remedy = found_.remedies.emplace_back(as_remedy(candidate, effect));
    remedy.tried = true;
    remedy.patch = std::move(outcome->patch);
    shortest_ = std::min(shortest_, candidate.changes.size());
  }

  // A line that is right for its own finding is worth telling, with whatever it brings to light.
  void note_if_partial(const Candidate& candidate, const Outcome& outcome) {
    const auto is_own = [&](const Remedy& own) { return own.edits == candidate.changes.front().edits; };
    // A remedy that only leads to another finding of the same rule goes in a circle.
    const auto is_left = [&](const Finding& one) {
      return one.rule == target_.rule && (one.path == target_.path || !trials_.was_there_before(one));
    };
    if (candidate.changes.size() > 1 || std::ranges::none_of(target_.remedies, is_own) ||
        std::ranges::any_of(outcome.findings, is_left))
      return;
    const auto next =
        std::ranges::find_if(outcome.findings, [&](const Finding& one) { return !trials_.was_there_before(one); });
    if (next != outcome.findings.end() && (candidate.changes_work() || trials_.rule_of(*next).rules_out_queue)) return;
    found_.partial = as_remedy(candidate, outcome.effect);
    if (next != outcome.findings.end())
      found_.partial->text += "; that alone is not enough, since then " + next->message;
  }

  // The finding's own line comes first. /mutate patches the next attempt afresh, so its lines need no mention.
  std::string sentence_of(std::vector<Remedy> changes) const {
    const auto changes_field = [&](const Remedy& change) {
      return std::ranges::count(change.edits, target_.path, &FieldEdit::path) > 0;
    };
    std::ranges::stable_partition(changes, changes_field);
    const auto undoes_patch = [&](const Remedy& change) { return trials_.undoes_patch(change); };
    changes.erase(std::remove_if(changes.begin() + 1, changes.end(), undoes_patch), changes.end());
    return sentence_for(changes, target_);
  }

  Remedy as_remedy(const Candidate& candidate, const Effect& effect) const {
    Remedy remedy{sentence_of(candidate.changes), candidate.edits(), candidate.cost};
    remedy.sure = candidate.changes.size() == 1 && candidate.changes.front().sure && sure_remedy(target_) != nullptr &&
                  sure_remedy(target_)->edits == remedy.edits;
    if (remedy.sure) remedy.text = candidate.changes.front().text;
    if (!effect.difference.empty()) remedy.text += " (" + effect.difference + ')';
    return remedy;
  }

  const Finding& target_;
  const Goal goal_;
  Trials& trials_;
  std::vector<Candidate> open_;
  std::vector<std::vector<FieldEdit>> tried_;
  std::size_t shortest_ = SIZE_MAX;
  Found found_;
};

}  // namespace

Found search_remedies(const Finding& finding, Goal goal, Trials& trials) { return Search(finding, goal, trials).run(); }

}  // namespace usher::validators
