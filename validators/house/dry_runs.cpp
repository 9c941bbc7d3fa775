#include "validators/house/dry_runs.h"

#include <algorithm>

#include "validators/exceptions.h"
#include "validators/house/submissions.h"
#include "validators/rule.h"

namespace usher::validators {

extern constinit const Rule kDryRunRule;

const DryRun* dry_run_of(const Submission& submission, const Subject& subject) {
  const bool is_pod = submission.sort == Submission::Sort::kPod || subject.workload.kind->is_pod();
  if (subject.context.dry_runner == nullptr || !is_pod || subject.has_placeholders || subject.is_partial)
    return nullptr;
  const Severity* severity = severity_in_namespace(kDryRunRule.id, subject);
  if ((severity != nullptr && *severity == Severity::kOff) || submission.child().is_outline) return nullptr;
  const DryRun& answer = subject.context.dry_runner->create_pod(subject.workload.namespace_name,
                                                                to_request_body(submission.child().object));
  return answer.outcome == DryRun::Outcome::kNoAnswer ? nullptr : &answer;
}

void drop_what_dry_runs_settle(const Subject& subject, std::vector<Finding>& findings) {
  if (subject.context.dry_runner == nullptr) return;
  std::vector<bool> is_accepted(subject.workload.pod_sets.size());
  for (const Submission& submission : subject.get<find_submissions>()) {
    const DryRun* answer = dry_run_of(submission, subject);
    if (answer == nullptr || answer->outcome != DryRun::Outcome::kAccepted || is_accepted.empty()) continue;
    is_accepted[submission.pods == nullptr ? 0 : subject.position_of(*submission.pods)] = true;
  }
  std::erase_if(findings, [&](const Finding& finding) {
    return subject.context.rules.of(finding).yields_to_dry_run && !finding.pod_sets.empty() &&
           std::ranges::all_of(finding.pod_sets, [&](std::size_t pods) { return is_accepted[pods]; });
  });
}

}  // namespace usher::validators
