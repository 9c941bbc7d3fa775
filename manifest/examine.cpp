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
    masked.unmask(finding.message);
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

bool looks_like_manifest(std::string_view text) {
  if (text.find("apiVersion") == std::string_view::npos || text.find("kind") == std::string_view::npos) return false;
  // A playbook or a chart's values hold objects further in. Damage moves one of the two keys at most.
  for (const Piece& piece : split_documents(text)) {
    std::size_t top = std::string_view::npos;
    for (std::size_t at = 0, end = 0; at < piece.text.size(); at = end + 1) {
      // To YAML, a carriage return alone ends a line too.
      end = std::min(piece.text.find_first_of("\r\n", at), piece.text.size());
      const std::string_view line = piece.text.substr(at, end - at);
      const std::size_t indent = line.find_first_not_of(" \t");
      if (indent == std::string_view::npos || line[indent] == '#') continue;
      const std::size_t word = std::min(line.find_first_not_of("\"'", indent), line.size());
      if (line.starts_with("---") && line.find("apiVersion") == std::string_view::npos) continue;
      // The keys of JSON are all indented.
      if (top == std::string_view::npos && line[indent] == '{' &&
          !is_one_of(line[std::min(indent + 1, line.size() - 1)], "%") && !line.substr(indent).starts_with("{{"))
        return true;
      top = std::min(top, indent);
      if (indent == top && (line.substr(word).starts_with("apiVersion") || line.substr(word).starts_with("kind") ||
                            line.starts_with("---")))
        return true;
    }
  }
  return false;
}

}  // namespace usher::manifest
