#include "validators/queue/queue_findings.h"

#include "validators/rule_kit.h"

namespace usher::validators {

void blame_absence(Finding& finding, ObjectName missing) {
  finding.offender = missing.name;
  finding.rests_on.push_back(std::move(missing));
  finding.only_absence = true;
}

void report_placements(const Subject& subject, Placement::Outcome outcome, Report& report) {
  constexpr std::size_t kMostOffered = 4;
  for (const Placement& placement : subject.placements()) {
    if (placement.outcome != outcome) continue;
    const bool certain = !placement.only_probable && outcome != Placement::Outcome::kRedirected;
    Finding& finding = report.add(error_if(certain), placement.field, placement.message, placement.hint.text);
    finding.offender = placement.asked;
    finding.rests_on = placement.rests_on;
    finding.only_absence = placement.queue_is_missing && certain;
    const std::vector<std::string>& queues = placement.hint.queues;
    for (const std::string& queue : std::span(queues).first(std::min(queues.size(), kMostOffered)))
      report.write(placement.field, queue);
  }
}

}  // namespace usher::validators
