#include "manifest/syntax/choice.h"

#include <algorithm>
#include <set>

#include "document/layout.h"

namespace usher::manifest {
namespace {

// By how much the best reading has to beat each one with other data.
constexpr int kClearLead = 3;
constexpr std::size_t kMostChoicesShown = 3;

// `reached` is the next fault, in the edited text.
bool gets_further(const FaultSite& site, const Reading& reading, std::size_t reached) {
  const Edits& edits = reading.correction.edits;
  if (reached <= edits.front().begin + edits.front().text.size()) return false;
  // An open quote runs on past other faults, which show only once it is closed.
  if (reading.closes) return reached > line_end(site.outline.text(), edits.front().end) + 1;
  std::size_t to_pass = reading.moves_lines && !site.line.tabbed ? site.line.end : site.offset;
  const std::size_t original = to_pass;
  for (const Edit& edit : edits) {
    if (edit.begin <= original) to_pass += edit.text.size() - (edit.end - edit.begin);
  }
  return reached > to_pass;
}

}  // namespace

std::vector<Trial> try_readings(const FaultSite& site, Readings& readings, bool may_be_json, Budget& budget) {
  const std::string_view text = site.outline.text();
  std::vector<Trial> trials;
  std::set<Edits> tried;
  Tape tape;
  for (Reading& reading : readings) {
    const Edits& edits = reading.correction.edits;
    if (edits.empty() || !tried.insert(edits).second) continue;
    if (budget.is_spent()) return {};
    const std::string changed = edited(text, edits);
    read_piece({changed, may_be_json}, {}, tape);
    const std::size_t reached = tape.fault ? tape.fault->offset : changed.size();
    budget.spend(reached + (changed.size() / 32));
    if (tape.fault && (site.parses || !gets_further(site, reading, reached))) continue;
    const std::size_t begin = std::min(line_begin(text, edits.front().begin), site.line.begin);
    const std::size_t last = std::max({edits.back().end, reading.bears_on, reading.closes ? 0 : site.line.first});
    const std::size_t end =
        line_end(changed, std::min(std::max(begin + text.size(), last + changed.size()) - text.size(), changed.size()));
    trials.push_back({&reading, tape.fault ? changed.size() - reached + 1 : 0,
                      penalty_of(tape, changed, site.outline.step(), begin, end)});
  }
  return trials;
}

std::optional<Correction> choose(std::vector<Trial>& trials) {
  if (trials.empty()) return std::nullopt;
  // Quotes around a whole line make anything parse, so reading further counts only with a sensible result.
  const auto rank = [](const Trial& trial) {
    return std::pair(trial.is_implausible() && !trial.reading->moves_lines, trial.unread);
  };
  std::ranges::stable_sort(trials, {}, [&](const Trial& trial) { return std::pair(rank(trial), trial.cost()); });
  // Where nothing makes sense, the guess is the reading that gets furthest.
  const bool nothing_fits = trials.front().is_implausible();
  if (nothing_fits)
    std::ranges::stable_sort(trials, {}, [](const Trial& trial) { return std::pair(trial.unread, trial.cost()); });

  const Trial& best = trials.front();
  Correction correction = best.reading->correction;
  std::set<std::size_t> choices{best.penalty.data};
  for (const Trial& other : trials) {
    const bool is_close = rank(other) == rank(best) && other.cost() < best.cost() + kClearLead;
    if (nothing_fits || !is_close || !choices.insert(other.penalty.data).second || choices.size() > kMostChoicesShown)
      continue;
    const Correction& choice = other.reading->correction;
    correction.hint += "\nor else: " + (choice.message == correction.message ? choice.hint : choice.message);
  }
  if (choices.size() > 1 || nothing_fits) correction.trust = std::min(correction.trust, Trust::kGuess);
  return correction;
}

}  // namespace usher::manifest
