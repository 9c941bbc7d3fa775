#include "inspect/live/stored.h"

#include "validators/decide.h"

namespace usher::inspect::live {

bool is_system_namespace(std::string_view name) {
  return name == "kube-system" || name == "openshift" || name.starts_with("openshift-");
}

Decision decide_stored(const Value& object, const Policy& policy, const ClusterView& view, bool wants_advice) {
  return validators::decide({.door = validators::Door::kStored, .object = &object, .wants_advice = wants_advice},
                            {policy, view});
}

Decision as_prediction(const Decision& decision, const Policy& policy) {
  if (decision.findings.empty()) return {};
  const validators::RuleSet rules(policy);
  const auto stops_nothing = [&](const Finding& finding) {
    const validators::Needs needs = rules.of(finding).needs;
    return finding.stage > Stage::kNode || needs == validators::Needs::kPolicy ||
           (needs == validators::Needs::kPolicyOrCluster && finding.stage <= Stage::kQueue && finding.rests_on.empty());
  };
  Decision prediction{.findings = decision.findings, .later_findings = decision.later_findings};
  std::erase_if(prediction.later_findings, stops_nothing);
  std::erase_if(prediction.findings, stops_nothing);
  if (prediction.findings.empty()) prediction.findings.swap(prediction.later_findings);
  return prediction;
}

}  // namespace usher::inspect::live
