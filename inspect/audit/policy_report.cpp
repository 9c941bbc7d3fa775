#include <fmt/format.h>

#include "inspect/audit/formats.h"

namespace usher::inspect::audit {
namespace {

constexpr std::string_view kReportGroup = "wgpolicyk8s.io";
constexpr std::string_view kReportName = "usher";
// With these, a report stays under half of what etcd takes in one object.
constexpr std::size_t kMostResults = 400;
constexpr std::size_t kLongestText = 500;

// The results of one namespace, or of the objects that have none.
struct Results {
  std::vector<Json> failures;
  std::vector<Json> warnings;
  std::int64_t passes = 0;
};

Json result_of(const Judged& object, std::string_view policy, const Finding& finding, stuck::Seconds now) {
  Json resource{{"apiVersion", object.api_version}, {"kind", object.kind->name}, {"name", object.decision.name}};
  if (!object.decision.namespace_name.empty()) resource["namespace"] = object.decision.namespace_name;
  resource["uid"] = object.uid;
  Json properties = Json::object();
  if (!finding.path.steps().empty()) properties["path"] = shorten(finding.path.text(), kLongestText);
  if (const std::string advice = advice_on_one_line(finding); !advice.empty())
    properties["hint"] = shorten(printable(advice), kLongestText);
  const bool fails = finding.severity == Severity::kError;
  return {{"source", "usher"},
          {"policy", policy},
          {"rule", finding.rule},
          {"category", policy.substr(0, policy.find('/'))},
          {"result", fails ? "fail" : "warn"},
          {"severity", fails ? "high" : "medium"},
          {"scored", true},
          {"message", shorten(printable(finding.message), kLongestText)},
          {"timestamp", {{"seconds", now}, {"nanos", 0}}},
          {"resources", Json::array({std::move(resource)})},
          {"properties", std::move(properties)}};
}

void add_results(const Judged& object, stuck::Seconds now, Results& results) {
  const bool is_stuck = object.situation && object.situation->needs_action();
  if (is_stuck) {
    Finding finding = object.situation->main().finding;
    finding.severity = Severity::kError;
    results.failures.push_back(result_of(object, "stuck", finding, now));
  }
  for (const Finding& finding : object.decision.findings) {
    (finding.severity == Severity::kError ? results.failures : results.warnings)
        .push_back(result_of(object, finding.rule, finding, now));
  }
  results.passes += !is_stuck && object.decision.findings.empty() ? 1 : 0;
}

Json report_of(const std::string& namespace_name, Results results) {
  Json metadata{{"name", kReportName}, {"labels", {{"app.kubernetes.io/managed-by", "usher"}}}};
  if (!namespace_name.empty()) metadata["namespace"] = namespace_name;
  Json summary{{"pass", results.passes},
               {"fail", results.failures.size()},
               {"warn", results.warnings.size()},
               {"error", 0},
               {"skip", 0}};
  std::vector<Json> all = std::move(results.failures);
  std::ranges::move(results.warnings, std::back_inserter(all));
  if (all.size() > kMostResults) {
    metadata["annotations"]["usher.internal/omitted-results"] = std::to_string(all.size() - kMostResults);
    all.resize(kMostResults);
  }
  return {{"apiVersion", fmt::format("{}/v1alpha2", kReportGroup)},
          {"kind", namespace_name.empty() ? "ClusterPolicyReport" : "PolicyReport"},
          {"metadata", std::move(metadata)},
          {"summary", std::move(summary)},
          {"results", std::move(all)}};
}

}  // namespace

Json policy_reports(const Audit& audit, live::Api& api) {
  // The empty name, for an audit of all namespaces, stands for the objects that have none.
  std::map<std::string, Results> by_namespace{{audit.namespace_name, {}}};
  for (const Judged& object : audit.objects) {
    if (audit.namespace_name.empty() || !object.decision.namespace_name.empty())
      add_results(object, audit.now, by_namespace[object.decision.namespace_name]);
  }
  if (audit.namespace_name.empty()) {
    const Kind reports{.group = std::string(kReportGroup), .name = "PolicyReport", .resource = "policyreports"};
    api.list(
        reports, "", [] {},
        [&](const Value& report) {
          if (report.at("metadata.name").text() == kReportName)
            by_namespace.try_emplace(std::string(report.at("metadata.namespace").text()));
        });
  }
  Json items = Json::array();
  for (auto& [name, results] : by_namespace) items.push_back(report_of(name, std::move(results)));
  return {{"apiVersion", "v1"}, {"kind", "List"}, {"items", std::move(items)}};
}

}  // namespace usher::inspect::audit
