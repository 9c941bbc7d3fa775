#include "manifest/examine.h"

#include <algorithm>

#include "base/placeholder.h"
#include "base/text.h"
#include "document/layout.h"
#include "manifest/examiner.h"
#include "manifest/placeholders.h"

namespace usher::manifest {
namespace {

void unmask(const MaskedTemplate& masked, Notes& notes) {
  for (Edit& edit : notes.edits) masked.unmask(edit.text);
  for (JudgedObject& object : notes.objects) {
    for (std::string* text : {&object.decision.name, &object.decision.namespace_name, &object.decision.queue})
      masked.unmask(*text);
  }
  for (PlacedFinding& placed : notes.findings) {
    Finding& finding = placed.finding;
    for (std::string* text : {&placed.object, &placed.field, &finding.message}) masked.unmask(*text);
    masked.unmask(finding.hint);
    for (Remedy& remedy : finding.remedies) {
      masked.unmask(remedy.text);
      for (PatchStep& step : remedy.patch) masked.unmask(step.value);
    }
    for (PlacedFinding::Line& line : placed.write) masked.unmask(line.text);
    for (Edit& edit : placed.replacements) masked.unmask(edit.text);
  }
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_in_word = [&](std::size_t at) { return at < text.size() && is_letter_or_digit(text[at]); };
  for (std::size_t at = 0; !word.empty() && (at = text.find(word, at)) != std::string_view::npos; ++at) {
    if (!is_in_word(at - 1) && !is_in_word(at + word.size())) return true;
  }
  return false;
}

// Whether the error is about a field, or a named item such as a volume, that the changes seem to write.
bool may_be_supplied(const Finding& finding, const Value& object, std::string_view changes) {
  const Value& field = finding.path.find(object);
  if (finding.severity != Severity::kError || (field.is_set() && !finding.is_about_omission)) return false;
  const std::string_view key = finding.path.last_key();
  const bool sets_selectors = has_word(changes, "commonLabels") || has_word(changes, "includeSelectors");
  if (std::ranges::count(finding.path.steps(), FieldPath::Step("selector")) > 0 && sets_selectors) return true;
  if (key == "labels" && (sets_selectors || has_word(changes, "includeTemplates"))) return true;
  return field.is_set() ? key == "name" && has_word(changes, field.text()) : has_word(changes, key);
}

// An object that a kustomization completes is judged as a part, as a patch is.
Rules allowing_for_changes(Rules rules) {
  rules.judge = [judge = rules.judge](const Value& object, Unfinished text) {
    Decision decision = judge(object, text);
    text.is_partial = std::ranges::any_of(
        decision.findings, [&](const Finding& finding) { return may_be_supplied(finding, object, text.changes); });
    if (text.is_partial) decision = judge(object, text);
    return decision;
  };
  return rules;
}

// Turns offsets into lines and columns.
std::vector<PlacedFinding> located(std::string_view text, std::vector<PlacedFinding> findings) {
  if (findings.empty()) return findings;
  Locator locator(text);
  std::ranges::stable_sort(findings, {}, &PlacedFinding::begin);
  for (PlacedFinding& placed : findings) {
    placed.place = locator.place_of(placed.begin, placed.end);
    for (PlacedFinding::Replacement& edit : placed.replacements) {
      edit.from = locator.place_of(edit.begin, edit.begin);
      edit.to = locator.place_of(edit.end, edit.end);
    }
    for (std::size_t& line : placed.remove) line = locator.line_of(line);
    for (PlacedFinding::Line& line : placed.write) {
      const bool after_last_line = line.offset >= text.size();
      line.number += locator.line_of(line.offset) + (after_last_line ? 1 : 0);
    }
  }
  return findings;
}

}  // namespace

Notes take_notes(std::string_view text, const Rules& rules, Examiner::Task task) {
  std::optional<MaskedTemplate> masked;
  if (rules.text.has_placeholders && find_placeholder(text)) text = masked.emplace(text).text();
  Notes notes;
  Tree tree;
  std::optional<Rules> changed;
  if (!rules.text.changes.empty()) changed = allowing_for_changes(rules);
  for (const Piece& piece : split_documents(text))
    Examiner(text, piece, changed ? *changed : rules, task, tree, notes).run();
  if (masked) unmask(*masked, notes);
  return notes;
}

Examination check(std::string_view text, const Rules& rules) {
  Notes notes = take_notes(text, rules, Examiner::Task::kCheck);
  std::size_t offset = 0;
  std::size_t line = 1;
  for (JudgedObject& object : notes.objects) {
    const std::size_t next = std::max(offset, object.line);
    line += static_cast<std::size_t>(std::ranges::count(text.substr(offset, next - offset), '\n'));
    offset = next;
    object.line = line;
  }
  return {located(text, std::move(notes.findings)), std::move(notes.objects), notes.has_unread_template};
}

Repairs find_repairs(std::string_view text, const Rules& rules) {
  if (!looks_like_manifest(text)) return {};
  Notes notes = take_notes(text, rules, Examiner::Task::kRepair);
  return {std::move(notes.edits), located(text, std::move(notes.findings))};
}

}  // namespace usher::manifest
