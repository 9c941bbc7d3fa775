#include "manifest/examine.h"

#include <algorithm>

#include "manifest/examiner.h"

namespace usher::manifest {
namespace {

Notes take_notes(std::string_view text, const Rules& rules, Examiner::Task task) {
  Notes notes;
  Tree tree;
  for (const Piece& piece : split_documents(text)) Examiner(text, piece, rules, task, tree, notes).run();
  return notes;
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
  return {locate_problems(text, notes.entries), std::move(notes.objects)};
}

Mending mend(std::string_view text, const Rules& rules) {
  Notes notes = take_notes(text, rules, Examiner::Task::kMend);
  return {std::move(notes.edits), locate_problems(text, notes.entries)};
}

bool looks_like_manifest(std::string_view text) { return text.find("apiVersion") != std::string_view::npos; }

}  // namespace usher::manifest
