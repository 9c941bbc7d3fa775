#include "validators/house/dry_runs.h"
#include "validators/house/reads.h"
#include "validators/house/refusals.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// Pods get only their template's labels and annotations, so one on the workload itself was probably meant for them.
void offer_outer_entry(const PolicyRefusal& refusal, const Workload& workload, Report& report) {
  const FieldPath map = refusal.path.parent();
  for (const StringMap* outer : {&workload.metadata.labels, &workload.metadata.annotations}) {
    for (const Value& entry : outer->node->members()) {
      // The expression may have stopped at a map that is missing altogether.
      const bool lacks_map =
          refusal.path.last_key() == outer->name && refusal.expression.find(entry.key()) != std::string_view::npos;
      const bool lacks_entry = map.last_key() == outer->name && refusal.path.last_key() == entry.key();
      if (!entry.is_string() || (!lacks_map && !lacks_entry)) continue;
      report.remedy(fmt::format("add {} to the template's {}", entry_line(entry.key(), entry.text()), outer->name))
          .set(lacks_map ? refusal.path.child(entry.key()) : refusal.path, entry.text());
      return;
    }
  }
}

}  // namespace

Severity severity_of(const PolicyRefusal& refusal, const Subject& subject) {
  if (refusal.only_warns) return Severity::kWarning;
  if (refusal.is_certain) return Severity::kError;
  const DryRun* tried = refusal.policy->reads_user ? nullptr : dry_run_of(*refusal.submission, subject);
  if (tried == nullptr) return Severity::kWarning;
  if (tried->outcome == DryRun::Outcome::kAccepted) return Severity::kOff;
  return error_if(tried->policy == refusal.policy_name && !refusal.submission->child().is_by_operator);
}

void report_refusal(const PolicyRefusal& refusal, Severity severity, const Subject& subject, Report& report) {
  const Workload& workload = subject.workload;
  const PodSet* pods = refusal.submission->pods;
  const std::string refused =
      pods == nullptr
          ? "the " + workload.kind->name
          : fmt::format("the {} of {}", refusal.submission->sort == Submission::Sort::kJob ? "Jobs" : "pods",
                        name_pods(workload, *pods));
  const bool may_yet_pass = severity != Severity::kError && !refusal.only_warns && !refusal.expression.empty();
  Finding& finding = report.add(
      severity, refusal.path,
      fmt::format("the admission policy {} {} {}{}: {}", quote(refusal.policy_name),
                  refusal.only_warns ? "warns of" : "refuses", refused,
                  may_yet_pass ? ", unless a webhook adds what it wants" : "", refusal.message),
      refusal.expression.empty() ? "ask the policy's owner" : "the policy requires: " + one_line(refusal.expression));
  finding.cause = fmt::format("{}\n{}", refusal.policy_name, refusal.message);
  finding.offender = fmt::format("{}\n{}\n{}", refusal.policy_name, refusal.expression, refusal.offender);
  finding.rests_on = refusal.rests_on;
  finding.starts_anyway = refusal.only_warns;
  if (pods == nullptr) return;
  finding.pod_sets = {subject.position_of(*pods)};
  offer_outer_entry(refusal, workload, report);
}

}  // namespace usher::validators
