#include "validators/decide.h"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.h"
#include "validators/advice/advice.h"
#include "validators/advice/help.h"
#include "validators/bypass.h"
#include "validators/config/config.h"
#include "validators/judge.h"
#include "validators/patch/plan.h"
#include "validators/pod_groups.h"
#include "validators/stages.h"
#include "validators/submitted.h"
#include "validators/undescribed.h"
#include "validators/update.h"

namespace usher::validators {
namespace {

Mode mode_in(std::string_view namespace_name, const Policy& policy) {
  for (const auto& [pattern, mode] : policy.namespace_modes) {
    if (glob_matches(pattern, namespace_name)) return mode;
  }
  return policy.mode;
}

void give_verdict(const Subject& subject, const Request& request, Judgement judgement, Decision& decision) {
  decision.failed_rules = std::move(judgement.failed);
  std::vector<Finding>& findings = judgement.findings;
  if (findings.empty()) return;
  decision.later_findings = set_aside_later_stages(subject, findings);
  if (findings.empty()) return;

  const auto is_error = [](const Finding& finding) { return finding.severity == Severity::kError; };
  if (!std::ranges::is_partitioned(findings, is_error)) std::ranges::stable_partition(findings, is_error);
  decision.verdict = is_error(findings.front()) ? Verdict::kDeny : Verdict::kWarn;
  const std::size_t shown = std::min(findings.size(), Decision::kMostFindings);
  decision.omitted_findings = judgement.omitted + findings.size() - shown;
  for (const Finding& finding : findings) {
    // What a Kueue object names may have been applied a moment ago, so its warnings are confirmed too.
    if (!is_error(finding) && !is_config(subject)) break;
    for (const ObjectName& name : finding.rests_on) {
      if (std::ranges::find(decision.rests_on, name) == decision.rests_on.end()) decision.rests_on.push_back(name);
    }
  }
  findings.resize(shown);
  if (is_error(findings.front())) decision.help = help_for(subject);
  if (request.wants_advice) advise(subject, request, findings, decision.later_findings);
  if (Finding& first = findings.front(); subject.door == Door::kValidate && is_error(first) &&
                                         subject.context.rules.of(first).rests_on_kueue && !first.rests_on.empty()) {
    first.hint += "\n(administrators: if the same step changes the queue's settings, apply the queue first)";
  }
  decision.findings = std::move(findings);
}

std::string full_queue_path(const Subject& subject) {
  for (const Placement& placement : subject.placements()) {
    if (!placement.path.empty()) return placement.path;
  }
  const KueueChain& chain = subject.kueue();
  if (chain.cluster_queue == nullptr) return {};
  return kueue_path(*chain.cluster_queue, chain.local_queue->cluster_queue, chain.name);
}

const Kind* kind_to_judge(const Value& object, Door door, const Policy& policy) {
  const std::string_view api_version = object["apiVersion"].string();
  const std::string_view name = object["kind"].string();
  if (const Kind* kind = find_kind(api_version, name, policy.kinds)) return kind;
  if (const Kind* kind = find_config_kind(api_version, name)) return door == Door::kMutate ? nullptr : kind;
  return door == Door::kFile ? find_meant_kind(api_version, name) : nullptr;
}

}  // namespace

Decision decide(const Request& request, const Context& given) {
  Context context = given;
  const Policy& policy = context.policy;
  const Value& object = request.object->is_object() ? *request.object : *request.old_object;
  const Kind* kind = request.kind != nullptr ? request.kind : kind_to_judge(object, request.door, policy);
  const std::string_view namespace_name = namespace_in(object["metadata"], request.namespace_name);

  Decision decision{.namespace_name = std::string(namespace_name), .mode = mode_in(namespace_name, policy)};
  decision.is_update = request.operation == Operation::kUpdate;
  if (kind == nullptr) {
    if (request.door == Door::kFile) judge_by_shape(request, context, decision);
    return decision;
  }
  const Collection* config = config_collection(*kind);
  // `usher check` lists each object that has a kind as a workload.
  if (config == nullptr || request.door != Door::kFile) decision.kind = kind->name;
  if (config != nullptr && config->scope == Collection::Scope::kCluster) decision.namespace_name.clear();
  decision.name = name_in(object["metadata"]);
  if (!request.object->is_object() || passes_unjudged(request, namespace_name, policy)) return decision;
  context.only_access = context.only_access || comes_from_controller(request, policy);
  decision.judged = true;

  Workload workload = decode(object, *kind, namespace_name, context.cluster, policy.kinds);
  if (context.pod_groups != nullptr) context.pod_groups->widen(workload);
  std::optional<Workload> before;
  if (request.operation == Operation::kUpdate && request.old_object->is_object() && config == nullptr) {
    before = decode(*request.old_object, *kind, namespace_name, context.cluster, policy.kinds);
  }
  const Subject subject(workload, request, context, before ? standing_queue(workload, *before, policy) : "");

  Judgement judgement = judge(subject);
  if (before) forgive_old_findings(judgement, subject, *before, request);
  give_verdict(subject, request, std::move(judgement), decision);
  if (config != nullptr) return decision;
  decision.queue = full_queue_path(subject);

  if ((request.door == Door::kFile || request.door == Door::kMutate) && !decision.refuses()) {
    plan_patch(subject, before ? &*before : nullptr, request, decision);
  }
  if (!workload.submitted.empty()) judge_submitted(workload, before ? &*before : nullptr, request, context, decision);
  return decision;
}

Severity grade_file_finding(const Finding& finding, const Value& object, const Policy& policy) {
  if (is_waived(RuleSet().of(finding), object, Door::kFile, policy)) return Severity::kOff;
  const Severity* configured = configured_severity(finding.rule, policy);
  return configured != nullptr ? *configured : finding.severity;
}

}  // namespace usher::validators
