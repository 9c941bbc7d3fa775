#include "validators/house/dry_runs.h"
#include "validators/house/reads.h"
#include "validators/house/refusals.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// The dry run is the user's request, and the real one will be a controller's. If the barest pod gets the same answer,
// that difference may be the cause.
bool is_refused_for_its_spec(const Submission& submission, const DryRun& answer, const Subject& subject) {
  std::pmr::monotonic_buffer_resource memory;
  Forecast& bare = Forecast::make(memory).copy(submission.child().object);
  Forecast& container = bare.set_empty("spec").list("containers").append();
  container.set("name", "main");
  container.set("image", "pause");
  const DryRun& other = subject.context.dry_runner->create_pod(subject.workload.namespace_name, to_request_body(bare));
  return other.outcome != DryRun::Outcome::kNoAnswer && other.message != answer.message;
}

void check_dry_runs(const Subject& subject, Report& report) {
  if (subject.context.dry_runner == nullptr) return;
  const Workload& workload = subject.workload;
  for (const Submission& submission : subject.get<find_submissions>()) {
    const DryRun* answer = dry_run_of(submission, subject);
    if (answer == nullptr || answer->outcome != DryRun::Outcome::kRefused || workload.pod_sets.empty()) continue;
    const auto is_told = [&](const PolicyRefusal& own) {
      return own.submission == &submission && own.policy_name == answer->policy;
    };
    if (std::ranges::any_of(subject.get<find_policy_refusals>(), is_told)) continue;
    const AdmissionPolicy* policy = subject.known<AdmissionPolicy>().find(answer->policy);
    const bool is_users_pod = submission.pods == nullptr;
    if (policy != nullptr && policy->reads_user && !is_users_pod) continue;
    const bool is_certain =
        is_users_pod || (!submission.child().is_by_operator &&
                         (policy != nullptr || is_refused_for_its_spec(submission, *answer, subject)));
    const PodSet& pods = is_users_pod ? workload.pod_sets.front() : *submission.pods;
    Finding& finding = report.add(
        error_if(is_certain), workload.path_of(*pods.spec),
        fmt::format("in a dry run, the cluster refuses {}: {}", name_one_pod(workload, pods),
                    one_line(answer->message)),
        is_certain ? "change the pod as the message says"
                   : "change the pod as the message says, unless it is only because you asked, and not the controller");
    finding.cause = answer->message;
  }
}

}  // namespace

extern constinit const Rule kDryRunRule{
    .id = "house/dry-run",
    .needs = Needs::kLiveCluster,
    .stops_at = Stage::kPodCreation,
    .needs_whole_object = true,
    .summary = "The cluster refuses a pod of the workload in a dry run.",
    .explanation =
        "`usher check --live` submits one pod for each template, and asks the API server to store nothing. So it "
        "learns "
        "what Kyverno, Gatekeeper and any other webhook will say. It is a warning where the real pod or its sender may "
        "differ in a way that matters. With this rule off, no pod is submitted.",
    .example = {R"(
 apiVersion: batch/v1
 kind: Job
 metadata: {name: train}
 spec:
   template:
     spec:
       restartPolicy: Never
       containers:
-        - {name: train, image: trainer:latest}  # where a webhook wants a fixed tag
+        - {name: train, image: trainer:1.4}
)"},
    .check = check_dry_runs,
};

}  // namespace usher::validators
