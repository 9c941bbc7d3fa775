#include <array>

#include "validators/queue/queue_findings.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

constexpr auto kDeployerMarks = std::to_array<std::string_view>({
    "meta.helm.sh/release-name",
    "helm.sh/hook",
    "argocd.argoproj.io/tracking-id",
    "argocd.argoproj.io/instance",
    "argocd.argoproj.io/hook",
    "kustomize.toolkit.fluxcd.io/name",
    "helm.toolkit.fluxcd.io/name",
    "velero.io/restore-name",
});

bool comes_from_deployer(const Metadata& metadata) {
  return metadata.labels["app.kubernetes.io/managed-by"].text() == "Helm" ||
         std::ranges::any_of(kDeployerMarks, [&](std::string_view mark) {
           return metadata.labels.has(mark) || metadata.annotations.has(mark);
         });
}

}  // namespace

void report_absence(const Subject& subject, const model::ObjectName& missing, model::FieldPath field,
                    std::string message, std::string hint, Report& report) {
  // A stored object has had its time: whatever came with it is there by now.
  const bool may_follow = subject.stage != Stage::kStored && comes_from_deployer(subject.workload.metadata);
  message += may_follow ? "; the workload waits unless the same release brings it" : "";
  Finding& finding = report.add(error_if(!may_follow), std::move(field), std::move(message), std::move(hint));
  finding.offender = missing.name;
  finding.missing = missing;
  finding.only_absence = true;
}

void report_placements(const Subject& subject, Placement::Outcome outcome, Report& report) {
  for (const Placement& placement : subject.placements()) {
    if (placement.outcome != outcome) continue;
    if (!placement.missing_object.empty() && !placement.only_probable) {
      report_absence(subject, {.kind = model::ObjectName::Kind::kVolcanoQueue, .name = placement.missing_object},
                     placement.field, placement.message, placement.hint, report);
    } else {
      const bool certain = !placement.only_probable && outcome != Placement::Outcome::kRedirected;
      report.add(error_if(certain), placement.field, placement.message, placement.hint).offender = placement.asked;
    }
  }
}

}  // namespace usher::validators
