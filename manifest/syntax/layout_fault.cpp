#include "manifest/syntax/layout_fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "diagnostic/rule_ids.h"
#include "manifest/repair/plan_batch.h"
#include "manifest/syntax/choice.h"
#include "manifest/syntax/other_homes.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kMostSuspectsTried = 8;

bool is_about_form(const PlacedFinding& placed) {
  return placed.finding.is_about_form || placed.finding.rule == rule_id::kDuplicateKey;
}

std::ptrdiff_t keys_without_value(const Outline& outline) {
  return std::ranges::count_if(outline.lines(), [&](const Line& line) {
    if (line.kind != Line::Kind::kEntry || !line.opens_block()) return false;
    const Line* next = outline.after(line);
    return next == nullptr || next->depth() <= 2 * line.column();
  });
}

// The repairs that the rules have planned, as one more reading.
Reading planned_reading(const std::vector<PlacedFinding*>& findings) {
  PlanBatch batch;
  std::vector<const Plan*> plans;
  for (const PlacedFinding* placed : findings) {
    if (!placed->plan || !batch.takes(*placed->plan)) continue;
    batch.add(*placed->plan);
    plans.push_back(&*placed->plan);
  }
  return {{.message = findings.front()->finding.hint.substr(0, findings.front()->finding.hint.find('\n')),
           .edits = edits_of(plans)}};
}

LayoutFault explained(const PlacedFinding* effect, Correction correction, const Outline& outline) {
  PlacedFinding placed{{rule_id::kMisplaced, Severity::kWarning}, correction.begin, correction.end};
  Finding& finding = placed.finding;
  if (effect == nullptr) {
    finding.message = fmt::format("{} is indented further than the item above it, so the two are read as one",
                                  quote(outline.value(outline.at(correction.begin))));
    finding.hint = correction.hint;
    return {std::move(placed), std::move(correction)};
  }
  placed = {effect->finding, effect->begin, effect->end};
  std::erase_if(finding.remedies, [](const Remedy& remedy) { return remedy.sure; });
  const bool keeps_hint = correction.trust != Trust::kSure && !effect->plan;
  finding.hint =
      fmt::format("{}{}; {}", keeps_hint ? finding.hint + "\nor perhaps " : "", correction.message, correction.hint);
  return {std::move(placed), std::move(correction)};
}

// `near` are the findings from the suspect's line to the end of its map.
std::optional<Correction> explain(const FaultSite& site, const std::vector<PlacedFinding*>& near, int penalty_now,
                                  Budget& budget) {
  Readings readings;
  if (!near.empty()) readings.push_back(planned_reading(near));
  for (const auto read : {read_as_misaligned, read_as_lost_parent, read_as_lost_dash}) read(site, readings);
  std::vector<Trial> trials = try_readings(site, readings, false, budget);
  const auto is_planned = [&](const Trial& trial) { return !near.empty() && trial.reading == readings.data(); };
  const auto planned = std::ranges::find_if(trials, is_planned);
  const std::optional<std::size_t> planned_data =
      planned == trials.end() ? std::nullopt : std::optional(planned->penalty.data);
  // The rules repair one entry of a map after another, so their first step need not leave the whole map right.
  const bool has_plan_for_each =
      std::ranges::all_of(near, [](const PlacedFinding* placed) { return placed->plan.has_value(); });
  std::erase_if(trials, [&](const Trial& trial) {
    if (is_planned(trial)) return trial.is_implausible() && !has_plan_for_each;
    return trial.penalty.worst_in_range >= Penalty::kUnlikely || trial.cost() + Penalty::kUnusual > penalty_now;
  });
  std::optional<Correction> best = choose(trials);
  const bool plan_holds =
      best ? trials.front().penalty.data == planned_data && (best->trust == Trust::kSure || trials.size() == 1)
           : has_plan_for_each;
  if (plan_holds) return std::nullopt;
  for (PlacedFinding* placed : near) {
    const bool changes_layout =
        placed->plan && (placed->plan->rearranges != nullptr || placed->finding.rule == rule_id::kDuplicateKey);
    const auto is_left_over = [&](const PlacedFinding* other) {
      return !other->plan && other->finding.path != placed->finding.path;
    };
    if (!best && changes_layout && std::ranges::any_of(near, is_left_over)) placed->plan.reset();
  }
  if (!best || !is_planned(trials.front())) return best;
  // The rules' repair has a rival, and is shown as the second choice.
  std::erase_if(trials, [&](const Trial& trial) { return trial.penalty.data == planned_data; });
  best = choose(trials);
  if (best) {
    best->trust = std::min(best->trust, Trust::kGuess);
    best->hint += "\nor else: " + readings.front().correction.message;
  }
  return best;
}

}  // namespace

std::optional<LayoutFault> find_layout_fault(const Source& source, std::vector<PlacedFinding>& findings,
                                             Budget& budget) {
  const Tape& tape = source.tree.tape;
  const auto joins_items = [&](const Token& token) {
    return joined_item_in(token, source.text) != std::string_view::npos;
  };
  if (tape.json || tape.fault || budget.is_spent() ||
      (std::ranges::none_of(findings, is_about_form) && std::ranges::none_of(tape.tokens, joins_items))) {
    return std::nullopt;
  }
  budget.spend(source.text.size());
  const Outline outline(source.text);
  const Penalty now = penalty_of(tape, source.text, outline.step());
  std::size_t tried = 0;
  std::set<std::size_t> maps_tried;
  for (const Penalty::Suspect& suspect : now.suspects) {
    const Line& line = outline.at(suspect.offset);
    std::vector<PlacedFinding*> near;
    for (PlacedFinding& placed : findings) {
      if (is_about_form(placed) && placed.begin >= line.begin && placed.begin <= suspect.end_of_map)
        near.push_back(&placed);
    }
    std::ranges::stable_sort(near, {}, &PlacedFinding::begin);
    // Text that no rule objects to is taken as it stands.
    const bool has_finding = !near.empty() && near.front()->begin <= line.end;
    if (!has_finding) near.clear();
    // An edit further down cannot explain the first fault of a map.
    if ((!has_finding && !suspect.is_joined_item) || !maps_tried.insert(suspect.end_of_map).second) continue;
    const bool is_repeated_line =
        near.size() == 1 && near[0]->plan && near[0]->finding.rule == rule_id::kDuplicateKey && !line.opens_block();
    if (is_repeated_line) continue;
    if (++tried > kMostSuspectsTried) break;
    std::optional<Correction> found =
        explain({outline, line, suspect.offset, source.line_end, true}, near, now.total, budget);
    if (!found || found->trust == Trust::kStandIn) continue;
    // Nobody writes "spec:" or "secret:" to leave it empty, however well its entries would fit elsewhere.
    const std::string repaired = edited(source.text, found->edits);
    if (keys_without_value(Outline(repaired)) > keys_without_value(outline)) continue;
    // One key that stands twice may be just that.
    if (near.size() == 1 && near[0]->finding.rule == rule_id::kDuplicateKey)
      found->trust = std::min(found->trust, Trust::kGuess);
    if (const std::optional<FieldPath> home = other_home(source, suspect.offset, found->edits)) {
      found->trust = std::min(found->trust, Trust::kGuess);
      found->hint +=
          "\nor else: it belongs under " + (home->steps().empty() ? "the top level" : printable(home->text()));
    }
    LayoutFault fault = explained(has_finding ? near.front() : nullptr, std::move(*found), outline);
    for (const PlacedFinding* placed : near)
      fault.placed.finding.severity = std::max(fault.placed.finding.severity, placed->finding.severity);
    return fault;
  }
  return std::nullopt;
}

}  // namespace usher::manifest
