#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <set>

#include "inspect/audit/formats.h"

namespace usher::inspect::audit {

std::string metrics_text(const Audit& audit) {
  prometheus::Registry registry;
  const auto gauges = [&](const char* name, const char* help) -> prometheus::Family<prometheus::Gauge>& {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  };
  auto& stuck = gauges("usher_audit_stuck_workloads", "Workloads that will not run unless someone acts.");
  auto& longest = gauges("usher_audit_longest_stuck_seconds", "How long the oldest of those has been stuck.");
  auto& waiting = gauges("usher_audit_waiting_workloads", "Workloads that wait their turn.");
  auto& flagged = gauges("usher_audit_flagged_objects", "Objects in which a rule finds a fault.");
  for (const Judged& object : audit.objects) {
    // Prometheus gives the label "namespace" to the place that a series comes from.
    const std::pair<const std::string, std::string> place("workload_namespace", object.decision.namespace_name);
    std::set<std::pair<std::string_view, Severity>> rules;
    for (const Finding& finding : object.decision.findings) rules.emplace(finding.rule, finding.severity);
    for (const auto& [rule, severity] : rules)
      flagged.Add({place, {"rule", std::string(rule)}, {"severity", std::string(name_of(severity))}}).Increment();
    if (!object.situation) continue;
    const prometheus::Labels labels{place, {"cause", std::string(object.situation->main().finding.rule)}};
    (object.situation->needs_action() ? stuck : waiting).Add(labels).Increment();
    if (!object.situation->needs_action()) continue;
    prometheus::Gauge& age = longest.Add(labels);
    age.Set(std::max(age.Value(), static_cast<double>(object.situation->main().age(audit.now))));
  }
  gauges("usher_audit_workloads", "Workloads that the audit judged.").Add({}).Set(static_cast<double>(audit.workloads));
  gauges("usher_audit_unread_resources", "Resources that the audit could not read.")
      .Add({})
      .Set(static_cast<double>(std::ranges::count_if(audit.gaps, &cluster::Gap::matters)));
  gauges("usher_audit_timestamp_seconds", "When the audit ran.").Add({}).Set(static_cast<double>(audit.now));
  return prometheus::TextSerializer().Serialize(registry.Collect());
}

}  // namespace usher::inspect::audit
