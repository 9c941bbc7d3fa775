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
  for (Notes::Entry& entry : notes.entries) {
    Finding& finding = entry.problem.finding;
    masked.unmask(finding.message);
    masked.unmask(finding.hint);
    for (Remedy& remedy : finding.remedies) {
      masked.unmask(remedy.text);
      for (PatchStep& step : remedy.patch) masked.unmask(step.value);
    }
    for (Problem::Line& line : entry.problem.write) masked.unmask(line.text);
    for (Edit& edit : entry.repair) masked.unmask(edit.text);
  }
}

std::vector<Problem> locate_problems(std::string_view text, std::vector<Notes::Entry>& entries) {
  std::vector<Problem> problems;
  if (entries.empty()) return problems;
  Locator locator(text);
  std::ranges::stable_sort(entries, {}, &Notes::Entry::begin);
  for (Notes::Entry& entry : entries) {
    Problem& problem = problems.emplace_back(std::move(entry.problem));
    problem.place = locator.place_of(entry.begin, entry.end);
    for (Edit& edit : entry.repair) {
      const auto place_at = [&](std::size_t offset) { return locator.place_of(offset, offset); };
      problem.replacements.push_back({place_at(edit.begin), place_at(edit.end), std::move(edit.text)});
    }
    for (std::size_t& line : problem.remove) line = locator.line_of(line);
    for (std::size_t at = 0; at < problem.write.size(); ++at) {
      const std::size_t from = entry.write_from[at];
      const bool after_last_line = from >= text.size();
      problem.write[at].number += locator.line_of(from) + (after_last_line ? 1 : 0);
    }
  }
  return problems;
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
  return {locate_problems(text, notes.entries), std::move(notes.objects), notes.has_unread_template};
}

Repairs find_repairs(std::string_view text, const Rules& rules) {
  if (!looks_like_manifest(text)) return {};
  Notes notes = take_notes(text, rules, Examiner::Task::kRepair);
  return {std::move(notes.edits), locate_problems(text, notes.entries)};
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
