#include "validators/advice/advice.h"

#include <algorithm>

#include "base/work_limit.h"
#include "validators/advice/search.h"

namespace usher::validators {
namespace {

constexpr std::size_t kMostRemedies = 3;

// The same job, then what to ask of an administrator, then a smaller job. Each sort that there is keeps a place.
void rank(std::vector<Remedy>& remedies) {
  std::ranges::stable_sort(remedies, {}, &Remedy::cost);
  while (remedies.size() > kMostRemedies) {
    const auto repeats =
        std::adjacent_find(remedies.rbegin(), remedies.rend(), [](const Remedy& one, const Remedy& before) {
          return !one.sure && (one.cost == before.cost || before.changes_work());
        });
    remedies.erase(repeats == remedies.rend() ? remedies.end() - 1 : std::prev(repeats.base()));
  }
}

// A rule's own hint often says more than its remedies do, so it stands for as long as they are what is offered.
void write_hint(Finding& finding, std::span<const Remedy> proposed) {
  const auto is_as_proposed = [](const Remedy& offered, const Remedy& own) {
    return offered.edits == own.edits && !offered.changes_work() && (offered.tried || offered.text == own.text);
  };
  const std::size_t shown = std::min(finding.remedies.size(), proposed.size());
  const bool stands =
      !finding.hint.empty() && shown >= std::min<std::size_t>(proposed.size(), 2) &&
      std::ranges::equal(std::span(finding.remedies).first(shown), proposed.first(shown), is_as_proposed);
  std::string hint = stands && !proposed.empty() ? finding.hint : "";
  const auto add = [&](const std::string& line) { hint += (hint.empty() ? "" : "\nor ") + line; };
  for (const Remedy& remedy : std::span(finding.remedies).subspan(stands ? shown : 0)) add(remedy.text);
  // The line to write comes before advice that is only words.
  if (stands && proposed.empty()) add(finding.hint);
  finding.hint = std::move(hint);
}

// An entry cannot move to a map that has its key. Only the author knows which parts of the two to keep.
void advise_merging(Finding& finding, const Value& object) {
  for (Remedy& remedy : finding.remedies) {
    if (remedy.edits.size() != 1 || remedy.edits[0].action != FieldEdit::Action::kMove) continue;
    const FieldPath& entry = remedy.edits[0].path;
    const FieldPath twin = remedy.edits[0].destination.child(entry.last_key());
    const Value& present = twin.find(object);
    // `usher fix` drops an exact copy.
    if (!present.exists() || (remedy.sure && same_data(present, entry.find(object)))) continue;
    remedy = Remedy{"merge it with " + printable(twin.text()) + ", or remove it"};
    finding.hint.clear();
  }
}

void advise_on(Finding& finding, Trials& trials, bool wants_patch) {
  const Remedy* sure = sure_remedy(finding);
  const bool is_about_starting = trials.is_about_starting(finding);
  Found found;
  const auto search = [&] {
    found = search_remedies(finding, is_about_starting ? Goal::kStarting : Goal::kThisFinding, trials);
  };
  const bool is_searched =
      trials.can_go_on() && (sure == nullptr || wants_patch || is_about_starting) && run_optional_work(search);
  std::vector<Remedy> offered = std::move(found.remedies);
  if (sure != nullptr && std::ranges::none_of(offered, &Remedy::sure)) {
    // `usher fix` makes a sure repair even if that brings another fault to light.
    offered.insert(offered.begin(), *sure);
  } else if (offered.empty() && found.partial) {
    offered.push_back(std::move(*found.partial));
  }
  for (const Remedy& remedy : finding.remedies) {
    // Without a trial, only what is wrong in any cluster can be advised on: no number, queue or node is guessed at.
    const bool stands_untried = !is_searched && !remedy.sure && !is_about_starting && !remedy.changes_work();
    if (remedy.edits.empty() || stands_untried) offered.push_back(remedy);
  }
  std::ranges::stable_partition(offered, &Remedy::sure);
  rank(offered);
  const std::vector<Remedy> proposed = std::exchange(finding.remedies, std::move(offered));
  write_hint(finding, proposed);
  if (!finding.hint.empty()) return;
  finding.hint = is_searched ? "usher found no small change that resolves this and keeps the job"
                             : "usher had no time left to try changes for this";
}

// The field's place in the object, for ordering findings as a report does.
std::vector<std::size_t> position_of(const Finding& finding, const Value& object) {
  std::vector<std::size_t> position;
  for (const Value* value = &finding.path.nearest(object); value != &object; value = value->parent()) {
    position.insert(position.begin(), value->index());
  }
  return position;
}

// A program applies the first patch and submits, so that patch has to resolve every obstacle.
// `proposed` are the findings with their rules' own remedies.
void complete_first_patch(std::vector<Finding>& findings, std::span<const Finding> proposed,
                          std::span<const Finding> later, const Value& object, Trials& trials) {
  const auto has_patch = [](const Finding& finding) {
    return std::ranges::any_of(finding.remedies, [](const Remedy& remedy) { return !remedy.patch.empty(); });
  };
  const auto is_about_starting = [&](const Finding& finding) { return trials.is_about_starting(finding); };
  if (findings.size() + later.size() == 1 || std::ranges::all_of(findings, is_about_starting)) return;
  const auto first = std::ranges::min_element(findings, {}, [&](const Finding& finding) {
    return std::pair(!has_patch(finding), position_of(finding, object));
  });
  if (!has_patch(*first)) return;
  Found found =
      search_remedies(proposed[static_cast<std::size_t>(first - findings.begin())], Goal::kEverything, trials);
  if (found.remedies.empty()) {
    const auto can_be_resolved = [&](const Finding& finding) {
      return std::ranges::any_of(finding.remedies, &Remedy::tried);
    };
    const auto needs_more = [&](const Finding& finding) {
      return finding.is_obstacle() && is_about_starting(finding) && !can_be_resolved(finding);
    };
    if (std::ranges::none_of(findings, needs_more) && std::ranges::none_of(later, needs_more)) return;
    // No edit makes this workload start, so none is handed to a program as if it did. A sure repair is right anyway.
    for (Finding& finding : findings) {
      for (Remedy& remedy : finding.remedies) {
        if (!remedy.sure) remedy.patch.clear();
      }
    }
    return;
  }
  std::vector<Remedy>& remedies = first->remedies;
  Remedy& complete = found.remedies.front();
  auto place = std::ranges::find(remedies, complete.edits, &Remedy::edits);
  if (place == remedies.end()) {
    if (remedies.size() == kMostRemedies) remedies.pop_back();
    const auto is_no_better = [&](const Remedy& remedy) { return remedy.cost >= complete.cost; };
    place = remedies.insert(std::find_if(remedies.begin() + 1, remedies.end(), is_no_better), std::move(complete));
  }
  for (Remedy& before : std::span(remedies.begin(), place)) before.patch.clear();
}

}  // namespace

void advise(const Subject& subject, const Request& request, std::vector<Finding>& findings,
            std::span<const Finding> later) {
  for (Finding& finding : findings) advise_merging(finding, *subject.workload.object);
  Trials trials(subject, request, findings, later);
  // The webhook's answer has no room for a patch.
  const bool wants_patch = subject.door == Door::kFile || subject.door == Door::kStored;
  const std::vector<Finding> proposed = wants_patch ? findings : std::vector<Finding>();
  for (Finding& finding : findings) advise_on(finding, trials, wants_patch);
  if (wants_patch) complete_first_patch(findings, proposed, later, *subject.workload.object, trials);
}

}  // namespace usher::validators
