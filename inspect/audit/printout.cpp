#include "inspect/audit/printout.h"

#include "inspect/audit/formats.h"
#include "inspect/audit/readiness.h"
#include "inspect/live/json.h"

namespace usher::inspect::audit {

Printout printout_of(const Audit& audit, Format format, const SavedLog& log, live::Api& api) {
  // These two are written on a schedule, where an exit status of 1 would keep them from being published.
  if (format == Format::kPolicyReport) return {dumped(policy_reports(audit, api))};
  if (format == Format::kPrometheus) return {metrics_text(audit)};

  const bool as_json = format == Format::kJson;
  const auto with_sources = [&](Json json) {
    json["unread"] = live::json_of(audit.gaps);
    json["policy"] = text_or_null(audit.policy.source);
    return dumped(json);
  };
  if (audit.purpose == Audit::Purpose::kReadiness) {
    const Readiness readiness = readiness_of(audit, log);
    return {as_json ? with_sources(readiness_json(readiness, audit)) : readiness_text(readiness, audit),
            readiness.count(Outcome::kRan) > 0};
  }
  if (audit.purpose == Audit::Purpose::kChange)
    return {as_json ? with_sources(changes_json(audit)) : changes_text(audit), audit.has_failures()};
  return {as_json ? with_sources(audit_json(audit)) : audit_text(audit), audit.has_failures()};
}

}  // namespace usher::inspect::audit
