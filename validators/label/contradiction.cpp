#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

void check_contradiction(const Subject& subject, Report& report) {
  for (const PodSet& pods : subject.workload.pod_sets) {
    const auto& clash = subject.label_request(pods).clash;
    if (!clash) continue;
    const std::string name = name_pods(subject.workload, pods);
    if (clash->second.field == nullptr) {
      report.error(*pods.pod_template, name + " requires an empty node affinity term, which matches no node",
                   "remove the term, or give it matchExpressions");
      continue;
    }
    const std::string first = describe(clash->first);
    const std::string second = describe(clash->second);
    const bool alone = clash->first.field == clash->second.field;
    const std::string demand = alone ? first : fmt::format("both {} and {}", first, second);
    const std::string_view others = pods.affinity.size() > 1 ? ", and its other affinity terms fare no better" : "";
    report
        .error(*clash->second.field, fmt::format("{} requires {}, which no node can meet{}", name, demand, others),
               alone ? "give In at least one value, and Gt or Lt exactly one whole number"
                     : "remove one of the two; to accept either, write them as separate nodeSelectorTerms")
        .offender = demand;
    if (alone) continue;
    for (const NodeRequirement* side : {&clash->second, &clash->first}) {
      if (side->field != nullptr) report.remedy("remove the demand for " + describe(*side)).remove(*side->field);
    }
  }
}

}  // namespace

extern constinit const Rule kContradictionRule{
    .id = "label/contradiction",
    .is_general = true,
    .summary = "The nodeSelector and required affinity leave no term that any node could meet.",
    .explanation =
        "A node must meet the whole nodeSelector and every expression of one affinity term. If each term "
        "contradicts itself or the selector, the pod stays Pending in any cluster.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   nodeSelector: {kubernetes.io/arch: amd64}
   affinity:
     nodeAffinity:
       requiredDuringSchedulingIgnoredDuringExecution:
         nodeSelectorTerms:
           - matchExpressions:
-              - {key: kubernetes.io/arch, operator: In, values: [arm64]}
+              - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
)"},
    .check = check_contradiction,
};

}  // namespace usher::validators
