#include "diagnostic/decision.h"

namespace usher {

std::string_view name_of(Severity severity) {
  if (severity == Severity::kOff) return "off";
  return severity == Severity::kWarning ? "warning" : "error";
}

std::string_view name_of(Mode mode) {
  if (mode == Mode::kEnforce) return "enforce";
  return mode == Mode::kWarn ? "warn" : "audit";
}

std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::kAllow) return "allow";
  return verdict == Verdict::kWarn ? "warn" : "deny";
}

const Finding* first_obstacle(const Decision& decision) {
  const Finding* first = nullptr;
  // An error comes before any warning, since usher refuses the object for it.
  const auto order = [](const Finding& finding) {
    return std::pair(finding.severity != Severity::kError, finding.stage);
  };
  for (const Finding& finding : decision.findings) {
    if (finding.is_obstacle() && (first == nullptr || order(finding) < order(*first))) first = &finding;
  }
  return first;
}

}  // namespace usher
