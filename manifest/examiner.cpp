#include "manifest/examiner.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "diagnostic/rule_ids.h"
#include "document/layout.h"
#include "manifest/embedded.h"
#include "manifest/identity.h"
#include "manifest/placeholders.h"
#include "manifest/repair/plan_batch.h"
#include "manifest/separators.h"
#include "manifest/syntax/diagnose.h"
#include "manifest/syntax/layout_fault.h"
#include "manifest/waivers.h"

namespace usher::manifest {
namespace {

constexpr std::size_t kMostLinesShown = 12;
constexpr std::size_t kShownAroundEdit = 160;

bool is_kubernetes_object(const Value& node) { return node["apiVersion"].is_string() && node["kind"].is_string(); }

// Helm writes it on the line after "---".
std::string_view helm_source_of(std::string_view text) {
  constexpr std::string_view kMark = "# Source: ";
  if (text.starts_with("---")) text.remove_prefix(next_line(text, 0));
  return text.starts_with(kMark) ? text.substr(kMark.size(), line_end(text, 0) - kMark.size()) : std::string_view();
}

Verdict verdict_for(Severity severity) {
  if (severity == Severity::kOff) return Verdict::kAllow;
  return severity == Severity::kError ? Verdict::kDeny : Verdict::kWarn;
}

// Keeps errors first, and returns how many findings it dropped.
std::size_t drop_surplus(std::vector<PlacedFinding>& findings) {
  if (findings.size() <= Decision::kMostFindings) return 0;
  const std::size_t surplus = findings.size() - Decision::kMostFindings;
  std::ranges::stable_partition(
      findings, [](const PlacedFinding& placed) { return placed.finding.severity == Severity::kError; });
  findings.resize(Decision::kMostFindings);
  return surplus;
}

std::vector<const PlacedFinding*> with_plans(const std::vector<PlacedFinding>& findings) {
  std::vector<const PlacedFinding*> planned;
  for (const PlacedFinding& placed : findings) {
    if (placed.plan) planned.push_back(&placed);
  }
  return planned;
}

std::vector<const Plan*> plans_of(const std::vector<const PlacedFinding*>& findings) {
  std::vector<const Plan*> plans(findings.size());
  std::ranges::transform(findings, plans.begin(), [](const PlacedFinding* placed) { return &*placed->plan; });
  return plans;
}

}  // namespace

Examiner::Examiner(std::string_view file, const Piece& piece, const Rules& rules, Task task, Tree& tree, Notes& notes)
    : file_(file),
      piece_(piece),
      start_(static_cast<std::size_t>(piece.text.data() - file.data())),
      rules_(rules),
      task_(task),
      tree_(tree),
      notes_(notes),
      draft_(piece.text),
      unfinished_(rules.text),
      has_directives_(rules.text.has_placeholders && has_directives(piece.text)),
      has_branches_(has_directives_ && has_branches(piece.text)),
      has_waivers_(rules.is_waived_by && piece.text.find("# usher:") != std::string_view::npos) {
  if (has_directives_) unfinished_.is_partial = true;
}

void Examiner::run() {
  const std::size_t noted = notes_.findings.size();
  if (!get_past(find_comment_before_json(draft_.text()))) tree_.read({draft_.text(), piece_.may_be_json});
  if (tree_.tape.fault || !tree_.duplicates.empty()) {
    if (const std::vector<std::size_t> starts = glued_separators(piece_.text); !starts.empty()) {
      return run_apart(starts);
    }
  }
  if (!repair_syntax() && has_room()) {
    // The fault that is left may come of a wrong repair before it.
    if (task_ == Task::kRepair) notes_.findings.resize(noted);
    for (PlacedFinding& placed : std::span(notes_.findings).subspan(noted)) placed.repairable = false;
    return;
  }
  if (const std::vector<std::size_t> starts = missing_separators(source()); !starts.empty()) {
    notes_.findings.resize(noted);
    return run_apart(starts);
  }
  if (!unfinished_.is_partial && !layout_in_doubt_) name_types();
  if (task_ == Task::kCheck) return report(find_findings());
  while (has_room()) {
    if (!repair(find_findings())) break;
  }
  if (repairs_ == 0) return;
  const Edits edits = draft_.repairs();
  if (edits.empty()) notes_.findings.resize(noted);
  for (const Edit& edit : edits) notes_.edits.push_back({start_ + edit.begin, start_ + edit.end, edit.text});
}

bool Examiner::may_write(const Edits& edits) const {
  return !rules_.text.has_placeholders || holds_for_any_rendering(draft_.text(), edits);
}

void Examiner::apply(const Edits& edits, bool guess) {
  draft_.apply(edits, guess);
  tree_.read({draft_.text(), piece_.may_be_json});
  budget_.spend(tree_.tape.fault ? tree_.tape.fault->offset : draft_.text().size());
}

void Examiner::note(const PlacedFinding& placed, const Edits& edits, bool repairable) {
  if (task_ == Task::kRepair && !repairable) return;
  PlacedFinding noted{placed.finding, file_offset(placed.begin), file_offset(placed.end)};
  noted.object = placed.object;
  noted.field = placed.field;
  noted.helm_source = helm_source_of(piece_.text);
  noted.repairable = repairable;
  // A rule's hint may hold a sample line. The file's own corrected lines are shown in its place.
  if (const Remedy* sure = sure_remedy(noted.finding); repairable && sure != nullptr) {
    noted.finding.hint = sure->text;
  }
  show_edits(edits, noted);
  if (repairable) {
    for (const Edit& edit : edits)
      noted.replacements.push_back({{file_offset(edit.begin), file_offset(edit.end), edit.text}});
  }
  notes_.findings.push_back(std::move(noted));
}

void Examiner::show_edits(const Edits& edits, PlacedFinding& noted) const {
  for (const Hunk& hunk : hunks_of(draft_.text(), edits, kShownAroundEdit)) {
    const std::string_view text = draft_.text().substr(0, hunk.end);
    for (std::size_t at = hunk.begin; hunk.text.empty() && at < hunk.end; at = next_line(text, at)) {
      if (noted.remove.size() < kMostLinesShown) noted.remove.push_back(file_offset(at));
    }
    const std::size_t from = hunk.begin == 0 ? start_ : file_offset(hunk.begin - 1) + 1;
    for (std::size_t at = 0, line = 0; at < hunk.text.size() && noted.write.size() < kMostLinesShown; ++line) {
      const std::string_view cut = at == 0 && hunk.begin > 0 && text[hunk.begin - 1] != '\n' ? "..." : "";
      const std::string_view written = std::string_view(hunk.text).substr(at, line_end(hunk.text, at) - at);
      noted.write.push_back({from, line, std::string(cut) + shorten(written, 4 * kShownAroundEdit)});
      at = next_line(hunk.text, at);
    }
  }
}

bool Examiner::get_past(std::optional<Unrecognised> fault) {
  if (!fault) return false;
  Severity& severity = fault->placed.finding.severity;
  severity = severity_of(fault->placed, Value::absent());
  const bool repairable = fault->is_sure && severity != Severity::kOff;
  if (severity != Severity::kOff) note(fault->placed, fault->edits, repairable);
  syntax_severity_ = std::max(syntax_severity_, severity);
  if (fault->edits.empty()) return false;
  ++repairs_;
  layout_in_doubt_ = layout_in_doubt_ || !repairable;
  apply(fault->edits, !repairable);
  return true;
}

void Examiner::name_types() {
  std::vector<const Value*> objects = objects_of(tree_.root());
  for (std::size_t at = 0; at < objects.size() && has_room();) {
    if (get_past(find_unnamed_type(source(), *objects[at], rules_))) {
      objects = objects_of(tree_.root());
    } else {
      ++at;
    }
  }
}

bool Examiner::repair_syntax() {
  // A text that kubectl reads in part must not become one that it refuses.
  const bool may_guess = tree_.tape.refused();
  std::set<std::pair<std::size_t, std::string>> faults_seen;
  while (tree_.tape.fault) {
    // Text after the end of a document does not trouble kubectl, if what comes before is an object.
    const bool accepted =
        !tree_.tape.refused() && (is_kubernetes_object(tree_.root()) || !looks_like_manifest(piece_.text));
    if (accepted && !is_kubernetes_object(tree_.root())) return repairs_ == 0;
    // It is valid YAML, and only an object has to become JSON.
    if (tree_.tape.fault->kind == ParseError::Kind::kNotFinite && !looks_like_manifest(file_)) return false;
    Correction correction = diagnose(source(), piece_.may_be_json, budget_);
    if (!may_write(correction.edits)) correction.trust = std::min(correction.trust, Trust::kGuess);
    // A line that rendering supplies, or leaves out, may be all that is wrong.
    const std::string_view before = trim(draft_.text().substr(0, line_begin(draft_.text(), correction.begin)));
    const bool follows_directive = has_directives_ && has_directives(before.substr(line_begin(before, before.size())));
    if ((has_branches_ || follows_directive) && (correction.trust != Trust::kSure || correction.edits.empty())) {
      notes_.has_unread_template = true;
      return false;
    }
    // A repair can leave its fault in place, and two can undo each other. Either would go on for ever.
    const std::string start_of_message = correction.message.substr(0, correction.message.rfind(':'));
    if (!faults_seen.emplace(file_offset(correction.begin), start_of_message).second) {
      return accepted;
    }
    PlacedFinding placed{{rule_id::kSyntax,
                          accepted ? Severity::kWarning : Severity::kError,
                          {},
                          std::move(correction.message),
                          std::move(correction.hint)},
                         correction.begin,
                         correction.end};
    placed.finding.severity = severity_of(placed, Value::absent());
    if (!has_room()) {
      placed.finding.hint = "usher stops here, after many faults in one document: correct those, and run it again";
    }
    const bool goes_on = !correction.edits.empty() && has_room() && (may_guess || correction.trust == Trust::kSure);
    const bool repairable = goes_on && correction.trust == Trust::kSure && placed.finding.severity != Severity::kOff;
    if (placed.finding.severity != Severity::kOff) {
      note(placed, correction.trust < Trust::kGuess ? Edits() : correction.edits, repairable);
    }
    syntax_severity_ = std::max(syntax_severity_, placed.finding.severity);
    if (!goes_on) return accepted;
    ++repairs_;
    layout_in_doubt_ = layout_in_doubt_ || (!repairable && correction.trust != Trust::kPlaceholder);
    apply(correction.edits, !repairable);
  }
  return true;
}

void Examiner::run_apart(const std::vector<std::size_t>& starts) {
  std::size_t from = start_;
  const auto run_up_to = [&](std::size_t end) {
    Examiner(file_, {file_.substr(from, end - from)}, rules_, task_, tree_, notes_).run();
    from = end;
  };
  for (const std::size_t start : starts) {
    const bool glued = draft_.text()[start] == '-';
    const std::string separator = fmt::format("{}{}", glued ? "" : "---", draft_.line_end());
    PlacedFinding placed{
        {rule_id::kDuplicateKey,
         Severity::kError,
         {},
         glued ? "\"---\" is at the end of a line, where it does not start a new document"
               : "a second object starts here with no \"---\" before it, so kubectl mixes the two into one",
         "a line of \"---\" alone separates two objects"},
        start,
        glued ? start + 3 : draft_.text().find(':', start)};
    placed.finding.severity = severity_of(placed, Value::absent());
    const std::size_t cut = file_offset(start);
    const bool repairable = cut > from && (glued || file_[cut - 1] == '\n');
    if (repairable) run_up_to(cut);
    // The two objects may be in branches that exclude each other.
    if (placed.finding.severity == Severity::kOff || has_directives_) continue;
    note(placed, {{start, start, separator}}, repairable);
    if (repairable) notes_.edits.push_back({cut, cut, separator});
  }
  if (from > start_) run_up_to(start_ + piece_.text.size());
}

void Examiner::grade_duplicates(const std::vector<const Value*>& objects,
                                std::vector<std::vector<PlacedFinding>>& findings) const {
  std::unordered_map<const Value*, std::size_t> positions;
  for (const Value* object : objects) positions.emplace(object, positions.size());
  auto duplicate = tree_.duplicates.begin();
  for (PlacedFinding& placed : duplicate_findings(source())) {
    const Value* map = (duplicate++)->map;
    const Value* object = map;
    while (object != nullptr && !positions.contains(object)) object = object->parent();
    if (object != nullptr) {
      placed.finding.path =
          FieldPath::of(*map, *object).child(std::get<std::string>(placed.finding.path.steps().back()));
    }
    placed.finding.severity = severity_of(placed, object != nullptr ? *object : Value::absent());
    if (placed.finding.severity == Severity::kOff) continue;
    findings[object != nullptr ? positions[object] : objects.size()].push_back(std::move(placed));
  }
}

bool Examiner::is_waived(const PlacedFinding& placed) const {
  const auto waives = [&](std::string_view name) { return rules_.is_waived_by(name, placed.finding.rule); };
  return has_waivers_ && std::ranges::any_of(waivers_at(draft_.text(), placed.begin), waives);
}

Severity Examiner::severity_of(const PlacedFinding& placed, const Value& object) const {
  return is_waived(placed) ? Severity::kOff : rules_.grade(placed.finding, object);
}

std::vector<PlacedFinding> Examiner::find_findings() {
  const std::size_t judged = notes_.objects.size();
  while (true) {
    std::vector<PlacedFinding> findings = judge();
    if (!has_workload_ || layout_in_doubt_ || !has_room() || has_directives_) return findings;
    std::optional<LayoutFault> fault = find_layout_fault(source(), findings, layout_budget_);
    if (!fault || severity_of(fault->placed, tree_.root()) == Severity::kOff) return findings;
    fault->placed.finding.severity = severity_of(fault->placed, tree_.root());
    const bool repairable = fault->correction.trust == Trust::kSure && may_write(fault->correction.edits);
    note(fault->placed, fault->correction.edits, repairable);
    syntax_severity_ = std::max(syntax_severity_, fault->placed.finding.severity);
    layout_in_doubt_ = !repairable;
    ++repairs_;
    apply(fault->correction.edits, !repairable);
    notes_.objects.resize(judged);
  }
}

std::vector<PlacedFinding> Examiner::judge() {
  const std::vector<const Value*> objects = objects_of(tree_.root());
  std::vector<std::vector<PlacedFinding>> by_object(objects.size() + 1);  // the last is for a List's own keys
  if (!tree_.duplicates.empty() && is_kubernetes_object(tree_.root()) && !has_branches_)
    grade_duplicates(objects, by_object);
  std::size_t plans = 0;
  for (std::size_t at = 0; at < objects.size(); ++at) {
    Decision decision = rules_.judge(*objects[at], unfinished_);
    has_workload_ = has_workload_ || !decision.kind.empty();
    decision.omitted_findings += drop_surplus(by_object[at]);
    for (Finding& finding : std::exchange(decision.findings, {})) {
      PlacedFinding placed = place_finding(source(), *objects[at], std::move(finding));
      if (has_branches_ && may_join_branches(source(), *objects[at], placed)) continue;
      if (placed.plan && ++plans > Budget::kMostPlans) placed.plan.reset();
      if (!is_waived(placed)) by_object[at].push_back(std::move(placed));
    }
    Severity gravest = syntax_severity_;
    for (PlacedFinding& placed : by_object[at]) {
      gravest = std::max(gravest, placed.finding.severity);
      placed.object = object_identity(*objects[at]);
      placed.field = field_identity(placed.finding.path, *objects[at]);
    }
    decision.verdict = verdict_for(gravest);
    if (task_ == Task::kCheck && !decision.kind.empty()) {
      notes_.objects.push_back({std::move(decision), file_offset(tree_.token(*objects[at]).content)});
    }
  }
  return without_guesses(std::move(by_object));
}

std::vector<PlacedFinding> Examiner::without_guesses(std::vector<std::vector<PlacedFinding>> groups) const {
  std::vector<PlacedFinding> findings;
  for (std::vector<PlacedFinding>& group : groups) {
    for (PlacedFinding& placed : group) {
      // What a guess has made of a line says nothing about the file.
      if (draft_.is_guessed(placed.begin, placed.begin)) continue;
      const auto on_guess = [&](const Edit& edit) { return draft_.is_guessed(edit.begin, edit.end); };
      if (placed.plan &&
          (layout_in_doubt_ || !may_write(placed.plan->edits) || std::ranges::any_of(placed.plan->edits, on_guess)))
        placed.plan.reset();
      findings.push_back(std::move(placed));
    }
  }
  return findings;
}

bool Examiner::is_sound(std::span<const Plan* const> plans) {
  if (plans.empty() || budget_.is_spent()) return false;
  budget_.spend(2 * draft_.text().size());
  return manifest::is_sound(source(), piece_.may_be_json, plans);
}

// As many repairs as one parse can prove; failing that, those that hold together with the ones before them.
std::vector<const PlacedFinding*> Examiner::sound_batch(const std::vector<const PlacedFinding*>& planned) {
  const auto gather = [&](bool proving_each) {
    PlanBatch batch;
    std::vector<const PlacedFinding*> chosen;
    for (const PlacedFinding* placed : planned) {
      if (repairs_ + chosen.size() >= Budget::kMostRepairs) break;
      if (!batch.takes(*placed->plan)) {
        batch.hold_place_for(*placed->plan);
        continue;
      }
      chosen.push_back(placed);
      if (!proving_each || is_sound(plans_of(chosen))) {
        batch.add(*placed->plan);
      } else {
        chosen.pop_back();
      }
    }
    return chosen;
  };
  std::vector<const PlacedFinding*> all = gather(false);
  return is_sound(plans_of(all)) ? all : gather(true);
}

void Examiner::report(const std::vector<PlacedFinding>& findings) {
  for (const Value* object : objects_of(tree_.root())) {
    // Offsets in a repaired draft are not the file's, and a ConfigMap within a ConfigMap is not looked into.
    if ((*object)["kind"].text() != "ConfigMap" || repairs_ > 0 || rules_.text.is_partial) continue;
    for (PlacedFinding& placed : check_embedded_workloads(source(), *object, rules_)) {
      placed.begin += start_;
      placed.end += start_;
      for (PlacedFinding::Line& line : placed.write) line.offset += start_;
      for (std::size_t& offset : placed.remove) offset += start_;
      placed.helm_source = helm_source_of(piece_.text);
      notes_.findings.push_back(std::move(placed));
    }
  }
  std::vector<const PlacedFinding*> unproven = with_plans(findings);
  while (true) {
    const std::vector<const PlacedFinding*> batch = sound_batch(unproven);
    if (batch.empty()) break;
    repairs_ += batch.size();
    std::erase_if(unproven, [&](const PlacedFinding* placed) { return std::ranges::binary_search(batch, placed); });
  }
  for (const PlacedFinding& placed : findings) {
    const bool repairable = placed.plan && !std::ranges::binary_search(unproven, &placed);
    note(placed, repairable ? placed.plan->edits : Edits(), repairable);
  }
}

bool Examiner::repair(const std::vector<PlacedFinding>& findings) {
  const std::vector<const PlacedFinding*> batch = sound_batch(with_plans(findings));
  if (batch.empty()) return false;
  for (const PlacedFinding* placed : batch) note(*placed, placed->plan->edits, true);
  repairs_ += batch.size();
  apply(edits_of(plans_of(batch)), false);
  return true;
}

}  // namespace usher::manifest
