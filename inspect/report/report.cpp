#include "inspect/report/report.h"

#include <fmt/format.h>

#include "base/text.h"

namespace usher::inspect::report {

Totals totals_of(std::span<const File> files) {
  Totals totals;
  for (const File& file : files) {
    totals.repaired += file.repaired.size();
    totals.objects += file.found.objects.size();
    for (const manifest::JudgedObject& object : file.found.objects) totals.omitted += object.decision.omitted_findings;
    for (const manifest::Problem& problem : file.found.problems) {
      ++(problem.finding.severity == Severity::kError ? totals.errors : totals.warnings);
      totals.repairable += problem.repairable ? 1 : 0;
    }
  }
  return totals;
}

std::string deletion_of(const manifest::Problem& problem) {
  if (problem.remove.empty()) return {};
  return fmt::format("delete line{} {}", problem.remove.size() == 1 ? "" : "s", fmt::join(problem.remove, ", "));
}

std::string full_hint(const manifest::Problem& problem) {
  std::string hint = problem.finding.hint;
  const auto add_line = [&](std::string_view line) { hint.append(hint.empty() ? "" : "\n").append(line); };
  if (!problem.remove.empty()) add_line(deletion_of(problem));
  if (!problem.write.empty()) {
    add_line(fmt::format("{} line {}:", problem.repairable ? "write at" : "perhaps, at", problem.write.front().number));
  }
  for (const manifest::Problem::Line& line : problem.write) add_line(printable(line.text));
  return hint;
}

std::string full_message(const manifest::Problem& problem) {
  std::string text = problem.finding.message;
  if (!problem.helm_source.empty()) text += fmt::format(" (from {})", printable(problem.helm_source));
  const std::string hint = full_hint(problem);
  return hint.empty() ? text : text + '\n' + hint;
}

}  // namespace usher::inspect::report
