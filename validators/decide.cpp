#include "validators/decide.h"

#include <algorithm>
#include <map>
#include <optional>

#include "model/text.h"
#include "validators/bypass.h"
#include "validators/judge.h"
#include "validators/patch/plan.h"
#include "validators/queue/other_queues.h"
#include "validators/update.h"

namespace usher::validators {
namespace {

model::Mode mode_in(std::string_view namespace_name, const model::Policy& policy) {
  for (const auto& [pattern, mode] : policy.namespace_modes) {
    if (model::glob_matches(pattern, namespace_name)) return mode;
  }
  return policy.mode;
}

void drop_waived(Judgement& judgement, const Request& request, const model::Policy& policy) {
  std::map<std::string_view, bool> waived;
  std::erase_if(judgement.findings, [&](const Finding& finding) {
    const auto [entry, is_new] = waived.try_emplace(finding.rule);
    if (is_new) entry->second = is_waived(finding.rule, *request.object, request.stage, policy);
    return entry->second;
  });
}

void give_verdict(Judgement judgement, model::Decision& decision) {
  decision.failed_rules = std::move(judgement.failed);
  std::vector<Finding>& findings = judgement.findings;
  if (findings.empty()) return;

  const auto is_error = [](const Finding& finding) { return finding.severity == model::Severity::kError; };
  if (!std::ranges::is_partitioned(findings, is_error)) std::ranges::stable_partition(findings, is_error);
  decision.verdict = is_error(findings.front()) ? model::Verdict::kDeny : model::Verdict::kWarn;
  const std::size_t shown = std::min(findings.size(), model::Decision::kMostFindings);
  decision.omitted_findings = judgement.omitted + findings.size() - shown;
  decision.findings.reserve(shown);
  for (Finding& finding : findings) {
    if (is_error(finding) && finding.missing &&
        std::ranges::find(decision.missing, *finding.missing) == decision.missing.end()) {
      decision.missing.push_back(*finding.missing);
    }
    if (decision.findings.size() < shown) decision.findings.push_back(std::move(finding));
  }
}

std::string full_queue_path(const Subject& subject) {
  for (const Placement& placement : subject.placements()) {
    if (!placement.path.empty()) return placement.path;
  }
  const KueueChain& chain = subject.kueue();
  if (chain.cluster_queue == nullptr) return {};
  return kueue_path(*chain.cluster_queue, chain.local_queue->cluster_queue, chain.name);
}

}  // namespace

model::Decision decide(const Request& request, const Context& context) {
  const model::Policy& policy = context.policy;
  const model::Value& object = request.object->is_object() ? *request.object : *request.old_object;
  const model::Kind* kind = model::find_kind(object["apiVersion"].string(), object["kind"].string(), policy.kinds);
  const std::string_view namespace_name = model::namespace_in(object["metadata"], request.namespace_name);

  model::Decision decision{.namespace_name = std::string(namespace_name), .mode = mode_in(namespace_name, policy)};
  if (kind == nullptr) return decision;
  decision.kind = kind->name;
  decision.name = model::name_in(object["metadata"]);
  if (!request.object->is_object() || passes_unjudged(request, namespace_name, policy)) return decision;
  decision.judged = true;

  const model::Workload workload = model::decode(object, *kind, namespace_name, policy.kinds);
  std::optional<model::Workload> before;
  if (request.operation == Operation::kUpdate && request.old_object->is_object()) {
    before = model::decode(*request.old_object, *kind, namespace_name, policy.kinds);
  }
  const Subject subject(workload, request, context, before ? standing_queue(workload, *before, policy) : "");

  Judgement judgement = judge(subject);
  drop_waived(judgement, request, policy);
  if (before) forgive_old_findings(judgement, subject, *before, request);
  suggest_other_queues(subject, judgement);
  give_verdict(std::move(judgement), decision);
  decision.queue = full_queue_path(subject);

  if ((request.stage == Stage::kFile || request.stage == Stage::kMutate) && !decision.refuses()) {
    plan_patch(subject, before ? &*before : nullptr, request, decision);
  }
  return decision;
}

model::Severity grade_file_finding(const model::Finding& finding, const model::Value& object,
                                   const model::Policy& policy) {
  if (is_waived(finding.rule, object, Stage::kFile, policy)) return model::Severity::kOff;
  const model::Severity* configured = configured_severity(finding.rule, policy);
  return configured != nullptr ? *configured : finding.severity;
}

}  // namespace usher::validators
