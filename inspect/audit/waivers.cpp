#include "inspect/audit/waivers.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cel/paths.h"
#include "inspect/live/stored.h"
#include "policy/house_rule.h"
#include "validators/rule.h"

namespace usher::inspect::audit {
namespace {

// The cluster does not record who submitted a workload, so the audit cannot tell what such a rule would say.
bool names_rule_on_users(const Waiver& waiver, const Policy& policy) {
  const auto reads_user = [](const cel::Program& program) {
    return !cel::paths_read(program, HouseRule::kUser).empty();
  };
  return policy.house_rules != nullptr && std::ranges::any_of(*policy.house_rules, [&](const HouseRule& rule) {
           return validators::names_rule(waiver.rule, rule.id) &&
                  (reads_user(rule.expression) || (rule.condition && reads_user(*rule.condition)));
         });
}

}  // namespace

std::string StaleWaiver::text() const {
  const std::string workloads =
      waiver->workloads.empty() ? "" : fmt::format(" for {}", fmt::join(waiver->workloads, ", "));
  return printable(fmt::format("{}{} in {}, until {} ({})", waiver->rule, workloads,
                               fmt::join(waiver->namespaces, ", "), waiver->until, waiver->reason));
}

WaiverSurvey::WaiverSurvey(const Policy& policy)
    : policy_(policy), without_waivers_(policy), is_used_(policy.waivers.size()) {
  without_waivers_.waivers.clear();
}

void WaiverSurvey::add(const Value& object, const Decision& decision, const ClusterView& view) {
  std::optional<Decision> unwaived;
  for (std::size_t i = 0; i < is_used_.size(); ++i) {
    const Waiver& waiver = policy_.waivers[i];
    if (is_used_[i] || !waiver.covers(decision.kind, decision.namespace_name, decision.name)) continue;
    if (!unwaived) unwaived = live::decide_stored(object, without_waivers_, view, false);
    const auto is_named = [&](const Finding& finding) { return validators::names_rule(waiver.rule, finding.rule); };
    is_used_[i] = names_rule_on_users(waiver, policy_) || std::ranges::any_of(unwaived->findings, is_named) ||
                  std::ranges::any_of(unwaived->later_findings, is_named);
  }
}

std::vector<StaleWaiver> WaiverSurvey::stale(const std::string& only_namespace) const {
  std::vector<StaleWaiver> found;
  for (std::size_t i = 0; i < is_used_.size(); ++i) {
    const Waiver& waiver = policy_.waivers[i];
    if (!only_namespace.empty() && !matches_any(waiver.namespaces, only_namespace)) continue;
    const bool saw_all_of_it = only_namespace.empty() || waiver.namespaces == std::vector{only_namespace};
    if (waiver.has_ended() || (saw_all_of_it && !is_used_[i])) found.push_back({&waiver, waiver.has_ended()});
  }
  return found;
}

}  // namespace usher::inspect::audit
