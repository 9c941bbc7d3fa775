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
    for (const manifest::PlacedFinding& placed : file.found.findings) {
      ++(placed.finding.severity == Severity::kError ? totals.errors : totals.warnings);
      totals.repairable += placed.repairable ? 1 : 0;
    }
  }
  return totals;
}

std::string deletion_of(const manifest::PlacedFinding& placed) {
  if (placed.remove.empty()) return {};
  return fmt::format("delete line{} {}", placed.remove.size() == 1 ? "" : "s", fmt::join(placed.remove, ", "));
}

std::string full_hint(const manifest::PlacedFinding& placed) {
  std::string hint = placed.finding.hint;
  const auto add_line = [&](std::string_view line) { hint.append(hint.empty() ? "" : "\n").append(line); };
  if (!placed.remove.empty()) add_line(deletion_of(placed));
  if (!placed.write.empty()) {
    add_line(fmt::format("{} line {}:", placed.repairable ? "write at" : "perhaps, at", placed.write.front().number));
  }
  for (const manifest::PlacedFinding::Line& line : placed.write) add_line(printable(line.text));
  return hint;
}

std::string full_message(const manifest::PlacedFinding& placed) {
  std::string text = placed.finding.message;
  if (!placed.helm_source.empty()) text += fmt::format(" (from {})", printable(placed.helm_source));
  const std::string hint = full_hint(placed);
  return hint.empty() ? text : text + '\n' + hint;
}

}  // namespace usher::inspect::report
