#include "validators/exceptions.h"

#include "validators/house/reads.h"
#include "validators/judge.h"

namespace usher::validators {
namespace {

struct MatchingEntry {
  const ByName<Severity>* severities;
  bool is_certain;
};

std::vector<MatchingEntry> find_matching_entries(const Subject& subject) {
  std::vector<MatchingEntry> entries;
  for (const NamespaceRules& entry : subject.policy.namespace_rules) {
    const std::optional<bool> is_in = is_in_scope(entry.scope, subject);
    if (is_in != false) entries.push_back({&entry.severities, is_in.has_value()});
  }
  return entries;
}

}  // namespace

std::optional<bool> is_in_scope(const NamespaceScope& scope, const Subject& subject) {
  if (!scope.names.empty() && !matches_any(scope.names, subject.workload.namespace_name)) return false;
  return selects_namespace(scope.selector, subject);
}

const Severity* severity_in_namespace(std::string_view id, const Subject& subject) {
  static constexpr Severity kDoubtful = Severity::kWarning;
  const Severity* found = configured_severity(id, subject.policy);
  if (subject.policy.namespace_rules.empty()) return found;
  bool may_be_lower = false;
  for (const auto& [severities, is_certain] : subject.get<find_matching_entries>()) {
    const Severity* own = find(*severities, id);
    if (own == nullptr) own = find(*severities, id.substr(0, id.find('/')));
    if (own == nullptr) continue;
    if (is_certain) {
      found = own;
      break;
    }
    may_be_lower = may_be_lower || *own != Severity::kError;
  }
  // Where the namespace's labels are unknown and might lower the rule, it refuses nothing.
  return may_be_lower && (found == nullptr || *found == Severity::kError) ? &kDoubtful : found;
}

const Waiver* find_waiver(std::string_view id, const Subject& subject) {
  const Workload& workload = subject.workload;
  const Waiver* ended = nullptr;
  for (const Waiver& waiver : subject.policy.waivers) {
    if (!names_rule(waiver.rule, id) || !waiver.covers(workload.kind->name, workload.namespace_name, workload.name))
      continue;
    if (!waiver.has_ended()) return &waiver;
    if (ended == nullptr || ended->until < waiver.until) ended = &waiver;
  }
  return ended;
}

}  // namespace usher::validators
