#include "validators/judge.h"

#include <algorithm>
#include <exception>

#include "model/keys.h"
#include "model/text.h"

namespace usher::validators {
namespace {

// One fault, one finding: a queue's name that is no label value is explained as a queue's name.
void drop_echoes(std::vector<Finding>& findings) {
  std::vector<model::FieldPath> explained;
  for (const Finding& finding : findings) {
    if (finding.rule == "queue/malformed" && finding.severity == model::Severity::kError)
      explained.push_back(finding.path);
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return finding.rule == "structure/invalid-value" && std::ranges::find(explained, finding.path) != explained.end();
  });
}

}  // namespace

const model::Severity* configured_severity(std::string_view id, const model::Policy& policy) {
  if (policy.severities.empty()) return nullptr;
  const model::Severity* own = model::find(policy.severities, id);
  return own != nullptr ? own : model::find(policy.severities, id.substr(0, id.find('/')));
}

bool is_waived(std::string_view id, const model::Value& object, Stage stage, const model::Policy& policy) {
  const std::string_view waivers = object.at("metadata.annotations")[model::keys::kIgnore].string();
  const Rule* rule = waivers.empty() ? nullptr : find_rule(id);
  if (rule == nullptr || rule->guards_access) return false;
  const auto names_it = [&](std::string_view pattern) { return names_rule(model::trim(pattern), id); };
  return std::ranges::any_of(model::split(waivers, ','), names_it) &&
         (stage == Stage::kFile || std::ranges::any_of(policy.waivable, names_it));
}

Judgement judge(const Subject& subject, std::span<const Rule* const> rules) {
  Judgement judgement;
  for (const Rule* rule : rules) {
    if (rule->check == nullptr || (subject.stage == Stage::kMutate && !rule->precedes_validation)) continue;
    const model::Severity* severity = configured_severity(rule->id, subject.policy);
    if (severity != nullptr && *severity == model::Severity::kOff) continue;

    Report report(subject.workload);
    try {
      rule->check(subject, report);
    } catch (const std::exception&) {
      judgement.failed.push_back(rule->id);
      continue;
    }
    for (Finding& finding : report.findings()) {
      if (finding.only_absence && !subject.context.trust_absence) continue;
      finding.rule = rule->id;
      if (severity != nullptr) finding.severity = *severity;
      judgement.findings.push_back(std::move(finding));
    }
    judgement.omitted += report.omitted();
    if (report.omitted() > 0) judgement.overflowed.push_back(rule->id);
  }
  drop_echoes(judgement.findings);
  return judgement;
}

}  // namespace usher::validators
