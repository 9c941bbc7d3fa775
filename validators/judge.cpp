#include "validators/judge.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "base/keys.h"
#include "base/release.h"
#include "base/text.h"
#include "validators/built_pods.h"
#include "validators/config/config.h"
#include "validators/exceptions.h"
#include "validators/house/dry_runs.h"
#include "validators/stages.h"
#include "validators/unknown_text.h"

namespace usher::validators {
namespace {

// One fault, one finding: a queue's name that is no label value is explained as a queue's name.
void drop_echoes(const RuleSet& rules, std::vector<Finding>& findings) {
  const auto is_general = [&](const Finding& finding) { return rules.of(finding).is_general; };
  if (findings.size() < 2 || std::ranges::none_of(findings, is_general)) return;
  std::map<std::string, Severity> explained;
  for (const Finding& finding : findings) {
    if (is_general(finding) || finding.stage == Stage::kNode) continue;
    Severity& gravest = explained[finding.path.pointer()];
    gravest = std::max(gravest, finding.severity);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return is_general(finding) && explained[finding.path.pointer()] >= std::max(finding.severity, Severity::kWarning);
  });
}

// The first finding speaks for the second, and each of its remedies changes both places.
void absorb(Finding& first, Finding& second) {
  first.pod_sets.insert(first.pod_sets.end(), second.pod_sets.begin(), second.pod_sets.end());
  if (first.path == second.path) return;
  for (Remedy& remedy : first.remedies) {
    const auto same = std::ranges::find(second.remedies, remedy.text, &Remedy::text);
    if (same == second.remedies.end()) continue;
    for (FieldEdit& edit : same->edits) {
      if (remedy.edits.empty() || edit != remedy.edits.front()) remedy.edits.push_back(std::move(edit));
    }
  }
  ++first.more_places;
}

// `usher fix` repairs each place by itself, so findings with a sure remedy stay apart.
void merge_by_cause(std::vector<Finding>& findings) {
  if (findings.size() < 2) return;
  std::map<std::pair<std::string, Severity>, std::size_t> first_with;
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    const auto [first, is_new] = first_with.try_emplace(
        {finding.cause.empty() ? finding.message : finding.cause, finding.severity}, merged.size());
    if (is_new || sure_remedy(finding) != nullptr) {
      merged.push_back(std::move(finding));
    } else {
      absorb(merged[first->second], finding);
    }
  }
  for (Finding& finding : merged) {
    if (finding.more_places == 0) continue;
    finding.message += fmt::format(" (and in {})", count_of(finding.more_places, "more place"));
  }
  findings = std::move(merged);
}

// Helm applies a Job before the queue beside it, so a release would never get past a verdict on its own objects.
// Only the webhook has that problem: a command has the release's files at hand, or sees a release that has finished.
void allow_for_release(const Subject& subject, const Rule& rule, Finding& finding) {
  if (finding.severity != Severity::kError || rule.guards_access || subject.door != Door::kValidate) return;
  const Release release = Release::read((*subject.workload.object)["metadata"]);
  if (!release.is_being_installed_by(subject.context.field_manager, subject.user)) return;
  const auto is_own = [&](const ObjectName& name) { return subject.cluster.is_part_of(name, release); };
  if (!finding.only_absence && std::ranges::none_of(finding.rests_on, is_own)) return;
  finding.severity = Severity::kWarning;
  finding.message += finding.only_absence ? "; the workload waits unless the same release brings it"
                                          : "; the workload waits unless the same release changes that";
}

void grade(const Subject& subject, const Rule& rule, const Severity* configured, Finding& finding) {
  finding.rule = rule.id;
  finding.stage = stage_of(finding, rule);
  finding.is_about_form = rule.is_about_form;
  finding.is_about_omission = finding.is_about_omission || rule.needs_whole_object;
  if (rule.rests_on_kueue) {
    const std::vector<ObjectName> behind = objects_behind(subject.kueue(), subject.workload.namespace_name);
    finding.rests_on.insert(finding.rests_on.begin(), behind.begin(), behind.end());
  }
  if (!finding.rests_on.empty() && !is_config(subject)) allow_for_release(subject, rule, finding);
  if (configured != nullptr) finding.severity = *configured;
  // An administrator has to be able to apply Kueue's objects in any order.
  if (subject.door == Door::kValidate && is_config(subject))
    finding.severity = std::min(finding.severity, Severity::kWarning);
  if (subject.context.view_is_fresh || finding.rests_on.empty()) return;
  if (is_config(subject)) finding.severity = Severity::kOff;
  if (finding.severity != Severity::kError) return;
  finding.severity = Severity::kWarning;
  finding.message += "; the API server did not confirm this in time, so the workload is not refused";
}

// Naming a queue that cannot be resolved would get around the rules that guard the real ones.
bool bears_on_access(const Rule& rule) {
  return rule.guards_access ||
         (names_rule("queue", rule.id) && rule.needs != Needs::kCluster && rule.needs != Needs::kNodes);
}

}  // namespace

const Severity* configured_severity(std::string_view id, const Policy& policy) {
  if (policy.severities.empty()) return nullptr;
  const Severity* own = find(policy.severities, id);
  return own != nullptr ? own : find(policy.severities, id.substr(0, id.find('/')));
}

bool is_waived(const Rule& rule, const Value& object, Door door, const Policy& policy) {
  const std::string_view waivers = object.at("metadata.annotations")[keys::kIgnore].string();
  if (waivers.empty() || rule.guards_access) return false;
  const auto names_it = [&](std::string_view pattern) { return names_rule(trim(pattern), rule.id); };
  return std::ranges::any_of(split(waivers, ','), names_it) &&
         (door == Door::kFile || std::ranges::any_of(policy.waivable, names_it));
}

Judgement judge(const Subject& subject) {
  static constexpr Severity kWaived = Severity::kOff;
  Judgement judgement;
  const bool is_same_everywhere = subject.policy.namespace_rules.empty();
  const Judges others = is_config(subject) ? Judges::kWorkloads : Judges::kConfig;
  for (const Rule* rule : subject.context.rules.all()) {
    if (rule->judges == others || (subject.door == Door::kMutate && !rule->precedes_validation)) continue;
    if (subject.context.only_access && !bears_on_access(*rule)) continue;
    const Severity* severity = is_same_everywhere || rule->guards_access ? configured_severity(rule->id, subject.policy)
                                                                         : severity_in_namespace(rule->id, subject);
    // A shortage of nodes that is ignored under one rule's name must not come back under the next one's.
    const bool runs_when_off = rule->stops_at == Stage::kNode;
    if (severity != nullptr && *severity == Severity::kOff && !runs_when_off) continue;
    if (subject.is_partial && rule->needs_whole_object) continue;
    Report report(subject.workload);
    try {
      if (rule->check != nullptr) rule->check(subject, report);
      if (rule->check_own != nullptr) rule->check_own(*rule, subject, report);
    } catch (const std::exception&) {
      judgement.failed.push_back(rule->id);
      continue;
    }
    if (report.findings().empty()) continue;
    if (is_waived(*rule, *subject.workload.object, subject.door, subject.policy)) severity = &kWaived;
    const Waiver* waiver = rule->guards_access ? nullptr : find_waiver(rule->id, subject);
    if (waiver != nullptr && !waiver->has_ended()) severity = &kWaived;
    drop_findings_on_unknown_text(subject, report.findings());
    if (!subject.workload.kind->parameters.empty()) {
      drop_findings_on_parameters(subject.workload, subject.policy.queues.tree && bears_on_access(*rule),
                                  report.findings());
    }
    attribute_to_pod_sets(subject.workload, report.findings());
    if (subject.workload.builder) fit_to_written_text(subject.workload, rule->needs_whole_object, report.findings());
    merge_by_cause(report.findings());
    for (Finding& finding : report.findings()) {
      grade(subject, *rule, severity, finding);
      if (waiver != nullptr) finding.message += "; its waiver ended on " + waiver->until;
      if (finding.severity != Severity::kOff || runs_when_off) judgement.findings.push_back(std::move(finding));
    }
    if (severity != nullptr && *severity == Severity::kOff) continue;
    judgement.omitted += report.omitted();
    if (report.omitted() > 0) judgement.overflowed.push_back(rule->id);
  }
  drop_what_dry_runs_settle(subject, judgement.findings);
  drop_echoes(subject.context.rules, judgement.findings);
  return judgement;
}

}  // namespace usher::validators
