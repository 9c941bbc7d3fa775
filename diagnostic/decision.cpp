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

}  // namespace usher
