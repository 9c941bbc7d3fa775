#include "manifest/examiner.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "document/layout.h"
#include "manifest/embedded.h"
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

// Keeps errors first, and returns how many issues it dropped.
std::size_t drop_surplus(std::vector<Issue>& issues) {
  if (issues.size() <= Decision::kMostFindings) return 0;
  const std::size_t surplus = issues.size() - Decision::kMostFindings;
  std::ranges::stable_partition(issues, [](const Issue& issue) { return issue.finding.severity == Severity::kError; });
  issues.resize(Decision::kMostFindings);
  return surplus;
}

bool adds_or_moves_lines(const Diagnosis& diagnosis) {
  return diagnosis.edits.empty() || diagnosis.edits.front().begin <= diagnosis.begin - 1;
}

std::vector<const Issue*> with_plans(const std::vector<Issue>& issues) {
  std::vector<const Issue*> planned;
  for (const Issue& issue : issues) {
    if (issue.plan) planned.push_back(&issue);
  }
  return planned;
}

std::vector<const Plan*> plans_of(const std::vector<const Issue*>& issues) {
  std::vector<const Plan*> plans(issues.size());
  std::ranges::transform(issues, plans.begin(), [](const Issue* issue) { return &*issue->plan; });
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
      has_instructions_(rules.text.has_placeholders && MaskedTemplate::has_instructions(piece.text)),
      has_waivers_(rules.is_waived_by && piece.text.find("# usher:") != std::string_view::npos) {
  if (rules.text.has_placeholders && MaskedTemplate::gains_lines(piece.text)) unfinished_.is_partial = true;
}

void Examiner::run() {
  const std::size_t noted = notes_.entries.size();
  tree_.read({draft_.text(), piece_.may_be_json});
  if (tree_.tape.fault || !tree_.duplicates.empty()) {
    if (const std::vector<std::size_t> starts = glued_separators(piece_.text); !starts.empty()) {
      return run_apart(starts);
    }
  }
  if (!repair_syntax() && has_room()) {
    // The fault that is left may come of a wrong repair before it.
    if (task_ == Task::kRepair) notes_.entries.resize(noted);
    for (Notes::Entry& entry : std::span(notes_.entries).subspan(noted)) entry.problem.repairable = false;
    return;
  }
  if (const std::vector<std::size_t> starts = missing_separators(source()); !starts.empty()) {
    notes_.entries.resize(noted);
    return run_apart(starts);
  }
  if (task_ == Task::kCheck) return report(find_issues());
  while (has_room()) {
    if (!repair(find_issues())) break;
  }
  if (repairs_ == 0) return;
  const Edits edits = draft_.repairs();
  if (edits.empty()) notes_.entries.resize(noted);
  for (const Edit& edit : edits) notes_.edits.push_back({start_ + edit.begin, start_ + edit.end, edit.text});
}

void Examiner::apply(const Edits& edits, bool guess) {
  draft_.apply(edits, guess);
  tree_.read({draft_.text(), piece_.may_be_json});
  budget_.spend(tree_.tape.fault ? tree_.tape.fault->offset : draft_.text().size());
}

void Examiner::note(const Issue& issue, const Edits& edits, bool repairable) {
  if (task_ == Task::kRepair && !repairable) return;
  Notes::Entry entry{{issue.finding}, file_offset(issue.begin), file_offset(issue.end)};
  Problem& problem = entry.problem;
  problem.helm_source = helm_source_of(piece_.text);
  problem.repairable = repairable;
  // A rule's hint may hold a sample line. The file's own corrected lines are shown in its place.
  if (const Remedy* sure = sure_remedy(problem.finding); repairable && sure != nullptr) {
    problem.finding.hint = sure->text;
  }
  show_edits(edits, entry);
  if (repairable) {
    for (const Edit& edit : edits) entry.repair.push_back({file_offset(edit.begin), file_offset(edit.end), edit.text});
  }
  notes_.entries.push_back(std::move(entry));
}

void Examiner::show_edits(const Edits& edits, Notes::Entry& entry) const {
  Problem& problem = entry.problem;
  for (const Hunk& hunk : hunks_of(draft_.text(), edits, kShownAroundEdit)) {
    const std::string_view text = draft_.text().substr(0, hunk.end);
    for (std::size_t at = hunk.begin; hunk.text.empty() && at < hunk.end; at = next_line(text, at)) {
      if (problem.remove.size() < kMostLinesShown) problem.remove.push_back(file_offset(at));
    }
    for (std::size_t at = 0, line = 0; at < hunk.text.size() && problem.write.size() < kMostLinesShown; ++line) {
      const std::string_view cut = at == 0 && hunk.begin > 0 && text[hunk.begin - 1] != '\n' ? "..." : "";
      const std::string_view written = std::string_view(hunk.text).substr(at, line_end(hunk.text, at) - at);
      problem.write.push_back({line, std::string(cut) + shorten(written, 4 * kShownAroundEdit)});
      entry.write_from.push_back(hunk.begin == 0 ? start_ : file_offset(hunk.begin - 1) + 1);
      at = next_line(hunk.text, at);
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
    Diagnosis diagnosis = diagnose(source(), piece_.may_be_json, budget_);
    // A line that rendering supplies, or leaves out, may be all that is wrong.
    if (has_instructions_ && (diagnosis.trust != Trust::kSure || adds_or_moves_lines(diagnosis))) {
      notes_.has_unread_template = true;
      return false;
    }
    // A repair can leave its fault in place, and two can undo each other. Either would go on for ever.
    const std::string start_of_message = diagnosis.message.substr(0, diagnosis.message.rfind(':'));
    if (!faults_seen.emplace(file_offset(diagnosis.begin), start_of_message).second) {
      return accepted;
    }
    Issue issue{{kSyntaxRule,
                 accepted ? Severity::kWarning : Severity::kError,
                 {},
                 std::move(diagnosis.message),
                 std::move(diagnosis.hint)},
                diagnosis.begin,
                diagnosis.end};
    issue.finding.severity = severity_of(issue, Value::absent());
    if (!has_room()) {
      issue.finding.hint = "usher stops here, after many faults in one document: correct those, and run it again";
    }
    const bool goes_on = !diagnosis.edits.empty() && has_room() && (may_guess || diagnosis.trust == Trust::kSure);
    const bool repairable = goes_on && diagnosis.trust == Trust::kSure && issue.finding.severity != Severity::kOff;
    if (issue.finding.severity != Severity::kOff) {
      note(issue, diagnosis.trust < Trust::kGuess ? Edits() : diagnosis.edits, repairable);
    }
    syntax_severity_ = std::max(syntax_severity_, issue.finding.severity);
    if (!goes_on) return accepted;
    ++repairs_;
    layout_in_doubt_ = layout_in_doubt_ || (!repairable && diagnosis.trust != Trust::kPlaceholder);
    apply(diagnosis.edits, !repairable);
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
    Issue issue{{kDuplicateKeyRule,
                 Severity::kError,
                 {},
                 glued ? "\"---\" is at the end of a line, where it does not start a new document"
                       : "a second object starts here with no \"---\" before it, so kubectl mixes the two into one",
                 "a line of \"---\" alone separates two objects"},
                start,
                glued ? start + 3 : draft_.text().find(':', start)};
    issue.finding.severity = severity_of(issue, Value::absent());
    const std::size_t cut = file_offset(start);
    const bool repairable = cut > from && (glued || file_[cut - 1] == '\n');
    if (repairable) run_up_to(cut);
    if (issue.finding.severity == Severity::kOff) continue;
    note(issue, {{start, start, separator}}, repairable);
    if (repairable) notes_.edits.push_back({cut, cut, separator});
  }
  if (from > start_) run_up_to(start_ + piece_.text.size());
}

void Examiner::grade_duplicates(const std::vector<const Value*>& objects,
                                std::vector<std::vector<Issue>>& issues) const {
  std::unordered_map<const Value*, std::size_t> positions;
  for (const Value* object : objects) positions.emplace(object, positions.size());
  auto duplicate = tree_.duplicates.begin();
  for (Issue& issue : duplicate_issues(source())) {
    const Value* map = (duplicate++)->map;
    const Value* object = map;
    while (object != nullptr && !positions.contains(object)) object = object->parent();
    if (object != nullptr) {
      issue.finding.path = FieldPath::of(*map, *object).child(std::get<std::string>(issue.finding.path.steps().back()));
    }
    issue.finding.severity = severity_of(issue, object != nullptr ? *object : Value::absent());
    if (issue.finding.severity == Severity::kOff) continue;
    issues[object != nullptr ? positions[object] : objects.size()].push_back(std::move(issue));
  }
}

bool Examiner::is_waived(const Issue& issue) const {
  const auto waives = [&](std::string_view name) { return rules_.is_waived_by(name, issue.finding.rule); };
  return has_waivers_ && std::ranges::any_of(waivers_at(draft_.text(), issue.begin), waives);
}

Severity Examiner::severity_of(const Issue& issue, const Value& object) const {
  return is_waived(issue) ? Severity::kOff : rules_.grade(issue.finding, object);
}

std::vector<Issue> Examiner::find_issues() {
  const std::size_t judged = notes_.objects.size();
  while (true) {
    std::vector<Issue> issues = judge();
    if (!has_workload_ || layout_in_doubt_ || !has_room() || has_instructions_) return issues;
    std::optional<LayoutFault> fault = find_layout_fault(source(), issues, layout_budget_);
    if (!fault || severity_of(fault->issue, tree_.root()) == Severity::kOff) return issues;
    fault->issue.finding.severity = severity_of(fault->issue, tree_.root());
    const bool repairable = fault->diagnosis.trust == Trust::kSure;
    note(fault->issue, fault->diagnosis.edits, repairable);
    syntax_severity_ = std::max(syntax_severity_, fault->issue.finding.severity);
    layout_in_doubt_ = !repairable;
    ++repairs_;
    apply(fault->diagnosis.edits, !repairable);
    notes_.objects.resize(judged);
  }
}

std::vector<Issue> Examiner::judge() {
  const std::vector<const Value*> objects = objects_of(tree_.root());
  std::vector<std::vector<Issue>> by_object(objects.size() + 1);  // the last is for a List's own keys
  if (!tree_.duplicates.empty() && is_kubernetes_object(tree_.root()) && !has_instructions_)
    grade_duplicates(objects, by_object);
  std::size_t plans = 0;
  for (std::size_t at = 0; at < objects.size(); ++at) {
    Decision decision = rules_.judge(*objects[at], unfinished_);
    has_workload_ = has_workload_ || !decision.kind.empty();
    decision.omitted_findings += drop_surplus(by_object[at]);
    for (Finding& finding : std::exchange(decision.findings, {})) {
      Issue issue = place_finding(source(), *objects[at], std::move(finding));
      if (issue.plan && ++plans > Budget::kMostPlans) issue.plan.reset();
      if (!is_waived(issue)) by_object[at].push_back(std::move(issue));
    }
    Severity gravest = syntax_severity_;
    for (const Issue& issue : by_object[at]) gravest = std::max(gravest, issue.finding.severity);
    decision.verdict = verdict_for(gravest);
    if (task_ == Task::kCheck && !decision.kind.empty()) {
      notes_.objects.push_back({std::move(decision), file_offset(tree_.token(*objects[at]).content)});
    }
  }
  return without_guesses(std::move(by_object));
}

std::vector<Issue> Examiner::without_guesses(std::vector<std::vector<Issue>> groups) const {
  std::vector<Issue> issues;
  for (std::vector<Issue>& group : groups) {
    for (Issue& issue : group) {
      // What a guess has made of a line says nothing about the file.
      if (draft_.is_guessed(issue.begin, issue.begin)) continue;
      const auto on_guess = [&](const Edit& edit) { return draft_.is_guessed(edit.begin, edit.end); };
      if (issue.plan && (layout_in_doubt_ || std::ranges::any_of(issue.plan->edits, on_guess))) issue.plan.reset();
      issues.push_back(std::move(issue));
    }
  }
  return issues;
}

bool Examiner::is_sound(std::span<const Plan* const> plans) {
  if (plans.empty() || budget_.is_spent()) return false;
  budget_.spend(2 * draft_.text().size());
  return manifest::is_sound(source(), piece_.may_be_json, plans);
}

// As many repairs as one parse can prove; failing that, those that hold together with the ones before them.
std::vector<const Issue*> Examiner::sound_batch(const std::vector<const Issue*>& planned) {
  const auto gather = [&](bool proving_each) {
    PlanBatch batch;
    std::vector<const Issue*> chosen;
    for (const Issue* issue : planned) {
      if (repairs_ + chosen.size() >= Budget::kMostRepairs) break;
      if (!batch.takes(*issue->plan)) {
        batch.hold_place_for(*issue->plan);
        continue;
      }
      chosen.push_back(issue);
      if (!proving_each || is_sound(plans_of(chosen))) {
        batch.add(*issue->plan);
      } else {
        chosen.pop_back();
      }
    }
    return chosen;
  };
  std::vector<const Issue*> all = gather(false);
  return is_sound(plans_of(all)) ? all : gather(true);
}

void Examiner::report(const std::vector<Issue>& issues) {
  for (const Value* object : objects_of(tree_.root())) {
    // Offsets in a repaired draft are not the file's, and a ConfigMap within a ConfigMap is not looked into.
    if ((*object)["kind"].text() != "ConfigMap" || repairs_ > 0 || rules_.text.is_partial) continue;
    for (Notes::Entry& entry : check_embedded_workloads(source(), *object, rules_)) {
      entry.begin += start_;
      entry.end += start_;
      for (std::size_t& offset : entry.write_from) offset += start_;
      for (std::size_t& offset : entry.problem.remove) offset += start_;
      entry.problem.helm_source = helm_source_of(piece_.text);
      notes_.entries.push_back(std::move(entry));
    }
  }
  std::vector<const Issue*> unproven = with_plans(issues);
  while (true) {
    const std::vector<const Issue*> batch = sound_batch(unproven);
    if (batch.empty()) break;
    repairs_ += batch.size();
    std::erase_if(unproven, [&](const Issue* issue) { return std::ranges::binary_search(batch, issue); });
  }
  for (const Issue& issue : issues) {
    const bool repairable = issue.plan && !std::ranges::binary_search(unproven, &issue);
    note(issue, repairable ? issue.plan->edits : Edits(), repairable);
  }
}

bool Examiner::repair(const std::vector<Issue>& issues) {
  const std::vector<const Issue*> batch = sound_batch(with_plans(issues));
  if (batch.empty()) return false;
  for (const Issue* issue : batch) note(*issue, issue->plan->edits, true);
  repairs_ += batch.size();
  apply(edits_of(plans_of(batch)), false);
  return true;
}

}  // namespace usher::manifest
