#include "manifest/examine.h"

#include <algorithm>

#include "base/placeholder.h"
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
  for (const Piece& piece : split_documents(text)) Examiner(text, piece, rules, task, tree, notes).run();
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
