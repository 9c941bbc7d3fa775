#include "validators/config/config.h"

#include <algorithm>
#include <array>

#include "base/release.h"
#include "validators/bypass.h"
#include "validators/decide.h"
#include "validators/families.h"

namespace usher::validators {

void judge_config(const Request& request, const Context& context, Decision& decision) {
  constexpr std::array kJudged{&ClusterQueue::kCollection, &LocalQueue::kCollection, &Cohort::kCollection,
                               &ResourceFlavor::kCollection, &Topology::kCollection};
  const Value& object = *request.object;
  if (group_of(object["apiVersion"].string()) != kKueueGroup || request.door == Door::kMutate || request.is_partial)
    return;
  const auto* collection = std::ranges::find(kJudged, object["kind"].string(), &Collection::kind);
  if (collection == kJudged.end() || passes_unjudged(request, decision.namespace_name, context.policy)) return;
  const ConfigSubject subject{object,         **collection,   name_in(object["metadata"]), decision.namespace_name,
                              context.policy, context.cluster};
  // An administrator has to be able to apply these objects in any order.
  const bool only_warns =
      request.door == Door::kValidate || (request.door == Door::kFile && Release::read(object["metadata"]).marked);
  const Workload as_workload{.object = &object};
  for (const Rule* rule : config_rules()) {
    Report report(as_workload);
    rule->check_config(subject, report);
    for (Finding& finding : report.findings()) {
      finding.rule = rule->id;
      finding.severity = grade_file_finding(finding, object, context.policy);
      if (finding.severity == Severity::kOff ||
          (request.has_placeholders && finding.message.find_first_of("$<") != std::string::npos))
        continue;
      // The object that it misses may have been applied a moment ago.
      if (!context.view_is_fresh && !finding.rests_on.empty()) continue;
      decision.rests_on.insert(decision.rests_on.end(), finding.rests_on.begin(), finding.rests_on.end());
      if (only_warns) finding.severity = Severity::kWarning;
      decision.verdict =
          std::max(decision.verdict, finding.severity == Severity::kError ? Verdict::kDeny : Verdict::kWarn);
      decision.findings.push_back(std::move(finding));
    }
  }
  std::ranges::stable_sort(decision.findings, std::greater(), &Finding::severity);
  if (decision.findings.size() > Decision::kMostFindings) decision.findings.resize(Decision::kMostFindings);
  // `usher check` lists each object that has a kind as a workload.
  if (request.door != Door::kFile) decision.kind = subject.collection.kind;
  decision.name = subject.name;
  if (subject.collection.scope == Collection::Scope::kCluster) decision.namespace_name.clear();
}

}  // namespace usher::validators
