#include "policy/load.h"
#include "tests/inspect/stored_cluster.h"

namespace usher::tests::stored {
namespace {

using testing::says;

// The objects are about the workload "a". `verdict` is its state and cause, and `words` are in the answer.
struct Row {
  Objects objects;
  std::string verdict;
  std::string words;
};

void check_rows(const std::string& kind, const Objects& common, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    Objects objects = row.objects;
    objects.insert(objects.end(), common.begin(), common.end());
    Cluster cluster(objects);
    const inspect::stuck::Answer answer = cluster.why(kind + "/a");
    const std::string text = answer_text(answer);
    INFO(row.objects.back() << '\n' << text);
    const inspect::stuck::Observation& main = answer.situation.main();
    CHECK(fmt::format("{} {}", name_of(main.state), main.finding.rule) == row.verdict);
    CHECK_THAT(text, says(row.words));
  }
}

std::string without_quota(std::string_view reason, std::string_view message = "words that usher has never seen") {
  return workload_of("a", conditions({condition("QuotaReserved", "False", reason, message)}));
}

constexpr std::string_view kTaken =
    "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor plain, 4 more needed";
constexpr std::string_view kNoDomain =
    "couldn't assign flavors to pod set main: topology \"t\" doesn't allow to fit any of 8 pod(s)";

TEST_CASE("why goes by Kueue's reason") {
  check_rows("job", {queue("training", 8), queued_job("a")},
             {
                 {{without_quota("WaitingForQuota", kTaken)}, "waiting quota", "\"training\", for quota of cpu"},
                 {{without_quota("WaitingForQuota")}, "waiting quota", "its turn in the queue"},
                 {{without_quota("PendingEvaluation")}, "waiting quota", "has not yet tried it"},
                 {{without_quota("WaitingForPreemptedWorkloads")}, "waiting quota", "that it preempts"},
                 {{without_quota("WaitingForPodsReady")}, "waiting quota", "are ready"},
                 {{without_quota("TopologyPlacementFailed", kNoDomain)}, "waiting quota", "one domain"},
                 {{without_quota("ExceedsMaxQuota", kTaken)}, "stuck not-admissible", "Kueue cannot admit it"},
                 {{without_quota("NoMatchingFlavor")}, "stuck not-admissible", "never seen"},
                 {{without_quota("Misconfigured")}, "stuck not-admissible", "never seen"},
                 {{without_quota("Suspended")}, "stuck not-admissible", "admits nothing for now"},
                 {{without_quota("AdmissionGated")}, "waiting held", "holds it back"},
                 {{without_quota("OnHold")}, "waiting held", "holds it back"},
                 {{without_quota("Waiting")}, "waiting quota", "are ready"},
                 {{without_quota("Inadmissible", "ClusterQueue q is inactive")}, "stuck not-admissible", "for now"},
                 {{without_quota("Inadmissible")}, "stuck not-admissible", "cannot admit"},
                 {{workload_of("a", "")}, "waiting quota", "its turn"},
                 {{""}, "stuck no-kueue-workload", "whether Kueue runs"},
             });
}

TEST_CASE("why reads Kueue's message where the reason is Pending") {
  const std::string lead = "couldn't assign flavors to pod set main: ";
  const std::string too_large = "insufficient quota for memory in flavor plain, request > maximum capacity (9 > 8)";
  const std::string other_busy = "insufficient unused quota for cpu in flavor spot, 1 more needed";
  const auto row = [](const std::string& message, const char* verdict) {
    return Row{{without_quota("Pending", message)}, verdict, message};
  };
  check_rows(
      "job", {queue("training", 8), queued_job("a")},
      {
          row(std::string(kTaken), "waiting quota"),
          row(std::string(kNoDomain), "waiting quota"),
          row("Workload no longer fits after processing another workload", "waiting quota"),
          row("Exceeded the PodsReady timeout ml/job-a", "waiting quota"),
          row(lead + too_large + ", " + other_busy, "waiting quota"),
          row(lead + too_large, "stuck not-admissible"),
          row(std::string(kTaken) + ", " + too_large, "stuck not-admissible"),
          row(std::string(kTaken) + "; " + lead + "flavor plain doesn't match node affinity", "stuck not-admissible"),
          row("Workload namespace doesn't match ClusterQueue selector", "stuck not-admissible"),
      });
}

TEST_CASE("a rule decides only what Kueue's reason leaves open") {
  check_rows("job", {queue("training", 8), queued_job("a", "training", 9)},
             {
                 {{without_quota("TopologyPlacementFailed")}, "stuck queue/exceeds-quota", "[queue/exceeds-quota]"},
                 {{without_quota("ExceedsMaxQuota")}, "stuck queue/exceeds-quota", "never seen"},
                 {{without_quota("WaitingForQuota")}, "waiting quota", "Waiting may not be enough"},
             });
}

TEST_CASE("the rules tell a full topology from one that is too small") {
  check_rows("job", {queue("training", 32), queued_job("a", "training", 9), node("a", 8)},
             {{{without_quota("TopologyPlacementFailed", kNoDomain)}, "stuck node/no-node", "requests 9 cpu"},
              {{without_quota("Pending", kNoDomain)}, "stuck node/no-node", "requests 9 cpu"}});
}

TEST_CASE("what only the policy forbids does not stop a stored workload") {
  for (const char* text : {"queues: {key: kueue.x-k8s.io/queue-name, tree: [{name: other}]}",
                           "queues: {key: kueue.x-k8s.io/queue-name, tree: [{name: training, state: stopped}]}"}) {
    Cluster cluster({queue("training", 8), queued_job("a"), without_quota("Pending", "not now"),
                     job("b", {.labels = "kueue.x-k8s.io/queue-name: training"}), job("huge", {}, pod_spec(9)),
                     node("a", 8)});
    cluster.policy = policy::load(text, "policy", {});
    for (const char* name : {"job/a", "job/b"}) {
      const inspect::stuck::Answer answer = cluster.why(name);
      INFO(text << '\n' << answer_text(answer));
      CHECK(answer.decision.verdict == Verdict::kDeny);
      CHECK_FALSE(answer.situation.needs_action());
    }
    CHECK(cluster.why("job/huge").situation.main().finding.rule == "node/no-node");
  }
}

TEST_CASE("why follows a Workload past its quota") {
  const auto reserved = [](std::string_view reason, const std::string& more = {}) {
    return workload_of("a",
                       conditions({condition("QuotaReserved", "True"), condition("Admitted", "False", reason)}) + more);
  };
  const auto evicted = [](std::string_view reason, std::string_view spec = {}) {
    return workload_of(
        "a",
        conditions({condition("QuotaReserved", "False", "Pending", "evicted"),
                    condition("Admitted", "False", "NoReservation"), condition("Evicted", "True", reason)}),
        spec);
  };
  std::vector<Row> rows{
      {{reserved("UnsatisfiedAdmissionChecks", ", admissionChecks: [{name: nodes, state: Pending}]")},
       "waiting admission-check",
       "check \"nodes\", which is Pending"},
      {{reserved("UnsatisfiedAdmissionChecks")}, "waiting admission-check", "it has its quota"},
      {{reserved("PendingDelayedTopologyRequests")}, "waiting admission-check", "its place in the topology"},
      {{reserved("", ", admissionChecks: [{name: a, state: Pending}, {name: b, state: Rejected}]")},
       "stuck admission-check",
       "\"b\" has rejected it"},
      {{evicted("Deactivated", "active: false")}, "stuck deactivated", "kubectl patch"},
  };
  for (const char* reason : {"Preempted", "PodsReadyTimeout", "AdmissionCheck", "NodeFailures"})
    rows.push_back({{evicted(reason)}, "waiting quota", fmt::format("after Kueue evicted it ({})", reason)});
  check_rows("job", {queue("training", 8), queued_job("a")}, rows);
}

TEST_CASE("a StatefulSet of no replicas is idle") {
  check_rows("statefulset", {without_quota("OnHold")},
             {{{object("apps/v1", "StatefulSet", "a", {.spec = "replicas: 0"})}, "idle no-pods", "scaled to zero"}});
}

TEST_CASE("a turn names the holders, the borrowers and those ahead") {
  const auto reserves = [](int total, int borrowed) {
    return fmt::format("flavorsReservation: [{{name: plain, resources: [{{name: cpu, total: {}, borrowed: {}}}]}}]",
                       total, borrowed);
  };
  const auto turn_with = [&](int own_use, const std::set<std::string>& forbidden) {
    const std::string in_lab = "namespaceSelector: {}, cohortName: lab";
    Cluster cluster(
        {queue("training", 8, in_lab, reserves(own_use, 0)), queue("vision", 2, in_lab, reserves(6, 4)),
         queue("speech", 2, in_lab, reserves(2, 0)), queue("web", 2, "cohortName: other", reserves(3, 1)),
         queued_job("a"), without_quota("WaitingForQuota", kTaken), workload_of("urgent", "", "priority: 9"),
         workload_of("never", conditions({condition("QuotaReserved", "False", "ExceedsMaxQuota")}), "priority: 9"),
         workload_of("b", "admission: {clusterQueue: training, podSetAssignments: [{resourceUsage: {cpu: 4}}]}")});
    cluster.forbidden = forbidden;
    return cluster.why("job/a").turn;
  };
  CHECK(
      turn_with(4, {}) ==
      Objects{"cpu is held by Workload ml/job-b (4)",
              R"(the ClusterQueue "training" uses 4 of its own 8 cpu in the flavor "plain", and others in its cohort )"
              "have borrowed: vision (4)",
              "1 workload waits ahead of it"});
  // What the others borrow then is not its queue's.
  CHECK(turn_with(8, {}).size() == 2);
  CHECK(turn_with(4, {"workloads -A", "clusterqueues"}) ==
        Objects{"in this namespace, cpu is held by Workload ml/job-b (4)",
                "in this namespace, 1 workload waits ahead of it"});
}

std::string warning(std::string_view reason) { return event("a", "Warning", reason, "the operator's words"); }

TEST_CASE("why reads KubeRay") {
  const auto ray = [](std::string_view kind, std::string status, std::string spec = {}) {
    return object("ray.io/v1", kind, "a", {.spec = std::move(spec), .status = std::move(status)});
  };
  const auto in_phase = [&](const std::string& phase) { return ray("RayJob", "jobDeploymentStatus: " + phase); };
  check_rows(
      "rayjob", {},
      {
          {{in_phase("ValidationFailed, message: no entrypoint")}, "stuck invalid", "no entrypoint"},
          {{in_phase("Initializing")}, "waiting operator", "for its cluster"},
          {{in_phase("Retrying")}, "waiting operator", "try it again"},
          {{in_phase("Waiting")}, "waiting operator", "for you to submit"},
          {{in_phase("Waiting"), running_pod_of("a")}, "running running", "also waiting for you to submit"},
          {{ray("RayJob", "jobDeploymentStatus: Suspended", "suspend: true")}, "suspended suspended", "by hand"},
          {{in_phase("Failed, reason: SubmissionFailed, message: oh")}, "failed failed", "oh (SubmissionFailed)"},
          {{in_phase("Failed, reason: PreRunningDeadlineExceeded")}, "failed failed", "PreRunningDeadline"},
          {{in_phase("Initializing"), warning("FailedToCreateRayJobSubmitter")}, "stuck refused", "operator's words"},
          {{in_phase("Initializing"), warning("FailedToCreateRayCluster")}, "stuck refused", "operator's words"},
      });
  const auto failure = [&](std::string_view reason) {
    return ray("RayCluster", conditions({condition("ReplicaFailure", "True", reason, "pods is forbidden: no")}));
  };
  check_rows("raycluster", {},
             {
                 {{ray("RayCluster", ""), warning("InvalidRayClusterSpec")}, "stuck invalid", "operator's words"},
                 {{ray("RayCluster", ""), warning("InvalidRayClusterMetadata")}, "stuck invalid", "operator's words"},
                 {{failure("FailedCreateHeadPod")}, "stuck refused", "refused at creation: no"},
                 {{failure("FailedCreateWorkerPod")}, "stuck refused", "refused at creation: no"},
                 {{failure("FailedDeleteWorkerPod"), running_pod_of("a")}, "running running", "1 of 1"},
             });
  const auto unready = [&](std::string_view reason) {
    return ray("RayService", conditions({condition("Ready", "False", reason, "the operator's words")}));
  };
  check_rows("rayservice", {},
             {
                 {{unready("Initializing")}, "waiting operator", "for its cluster"},
                 {{unready("ValidationFailed")}, "stuck invalid", "operator's words"},
                 {{unready("InitializingTimeout")}, "failed failed", "operator's words"},
             });
}

TEST_CASE("why reads Spark's operator") {
  const auto in_state = [](const std::string& state, std::string spec = {}) {
    return object("sparkoperator.k8s.io/v1beta2", "SparkApplication", "a",
                  {.spec = std::move(spec), .status = "applicationState: {state: " + state + "}"});
  };
  check_rows("sparkapplication", {},
             {
                 {{in_state("SUBMISSION_FAILED, errorMessage: no jar")}, "stuck invalid", "no jar"},
                 {{in_state("FAILED, errorMessage: no jar")}, "failed failed", "no jar"},
                 {{in_state("SUBMITTED")}, "waiting operator", "its driver"},
                 {{in_state("PENDING_RERUN")}, "waiting operator", "try it again"},
                 {{in_state("RESUMING")}, "waiting operator", "resume"},
                 {{in_state("SUSPENDED", "suspend: true")}, "suspended suspended", "by hand"},
             });
}

TEST_CASE("why reads the MPI operator and Trainer") {
  const auto mpi = [](Parts parts) {
    parts.spec =
        fmt::format("mpiReplicaSpecs: {{Launcher: {{template: {{spec: {{{}}}}}}}}}, {}", pod_spec(), parts.spec);
    return object("kubeflow.org/v2beta1", "MPIJob", "a", parts);
  };
  const std::string created = mpi({.status = conditions({condition("Created", "True")})});
  const Parts held{.spec = "runPolicy: {suspend: true}", .status = conditions({condition("Suspended", "True")})};
  Parts queued = held;
  queued.labels = "kueue.x-k8s.io/queue-name: training";
  check_rows("mpijob", {queue("training", 8)},
             {
                 {{mpi({}), warning("ValidationError")}, "stuck invalid", "operator's words"},
                 {{mpi({})}, "stuck no-operator", "has refused the object"},
                 {{mpi({.age = 5})}, "idle no-pods", "no pods now"},
                 {{created, warning("MPIJobFailed")}, "stuck refused", "operator's words"},
                 {{created, warning("ErrResourceExists")}, "stuck refused", "another name"},
                 {{mpi({.status = conditions({condition("Failed", "True", "BackoffLimitExceeded")})}),
                   warning("MPIJobFailed")},
                  "failed failed",
                  "BackoffLimitExceeded"},
                 {{mpi(held)}, "suspended suspended", "by hand"},
                 {{mpi(queued), without_quota("WaitingForQuota")}, "waiting quota", "its turn"},
             });
  const auto train = [](const std::string& one, const std::string& spec = {}) {
    return object("trainer.kubeflow.org/v1alpha1", "TrainJob", "a",
                  {.spec = "runtimeRef: {name: torch}, " + spec, .status = conditions({one})});
  };
  check_rows(
      "trainjob", {},
      {
          {{train(condition("Failed", "True", "TrainingRuntimeNotSupported"))}, "failed invalid", "has refused it"},
          {{train(condition("Failed", "True", "DeadlineExceeded"))}, "failed failed", "DeadlineExceeded"},
          {{train(""), warning("TrainJobResourcesCreationFailed")}, "stuck refused", "operator's words"},
          {{train(condition("Suspended", "True", "Suspended"), "suspend: true")}, "suspended suspended", "by hand"},
      });
}

TEST_CASE("why reads JobSet") {
  const auto set = [](const std::string& one, std::string spec = {}) {
    return object("jobset.x-k8s.io/v1alpha2", "JobSet", "a", {.spec = std::move(spec), .status = conditions({one})});
  };
  const std::string in_order = set(condition("StartupPolicyInProgress", "True", "InOrderStartupPolicyInProgress"));
  check_rows(
      "jobset", {},
      {
          {{set(condition("Suspended", "True", "SuspendedJobs"), "suspend: true")}, "suspended suspended", "by hand"},
          {{in_order}, "waiting operator", "its earlier Jobs"},
          {{set(""), warning("JobCreationFailed")}, "stuck refused", "operator's words"},
          {{set(""), warning("HeadlessServiceCreationFailed")}, "stuck refused", "operator's words"},
          {{set(""), warning("PVCCreationFailed")}, "stuck refused", "operator's words"},
          // The pod is younger than the event.
          {{set(""), warning("JobCreationFailed"), pod_of("a", "phase: Running", "nodeName: a", 10)},
           "running running",
           "1 of 1"},
      });
}

TEST_CASE("why reads the kinds that wrap or run other objects") {
  const auto tekton = [](std::string_view status, std::string_view reason) {
    return object("tekton.dev/v1", "TaskRun", "a",
                  {.spec = "taskRef: {name: t}", .status = conditions({condition("Succeeded", status, reason)})});
  };
  check_rows("taskrun", {},
             {{{tekton("False", "TaskRunValidationFailed")}, "failed invalid", "has refused it"},
              {{tekton("Unknown", "ExceededResourceQuota")}, "waiting operator", "ResourceQuota"},
              {{tekton("True", "Succeeded")}, "finished finished", "finished"}});
  check_rows("task", {node("a", 8)},
             {{{object("tekton.dev/v1", "Task", "a",
                       {"steps: [{name: a, image: x, computeResources: {requests: {cpu: 9}}}]"})},
               "idle no-pods",
               "a template"}});
  check_rows("workflow", {},
             {{{object("argoproj.io/v1alpha1", "Workflow", "a", {.status = "phase: Error, message: oh"})},
               "failed failed",
               "oh (Error)"}});
  check_rows("rollout", {queue("training", 8)},
             {{{object("argoproj.io/v1alpha1", "Rollout", "a",
                       {.spec = "paused: true", .labels = "kueue.x-k8s.io/queue-name: training"})},
               "suspended suspended",
               "remove \"paused\""}});
}

TEST_CASE("why follows a workload through objects that usher does not judge") {
  Cluster cluster({object("kubeflow.org/v1beta1", "Experiment", "a", {}),
                   object("kubeflow.org/v1beta1", "Trial", "t",
                          {.owner = "a", .owner_type = "apiVersion: kubeflow.org/v1beta1, kind: Experiment"}),
                   job("j", {.owner = "t", .owner_type = "apiVersion: kubeflow.org/v1beta1, kind: Trial"}),
                   running_pod_of("j")});
  CHECK(cluster.why("experiment/a").situation.headline() == "running (1 of 1 pod)");
  cluster.forbidden = {"trials"};
  CHECK_THAT(cluster.why("experiment/a").situation.headline(), says("cannot tell"));
}

TEST_CASE("why tells busy devices from missing ones") {
  const std::string from_template = "resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]";
  const std::string by_name = "resourceClaims: [{name: gpu, resourceClaimName: shared}]";
  const auto refused = [&](std::string_view why) {
    return pod_of("a",
                  unschedulable(fmt::format("0/1 nodes are available: {}. no new claims to deallocate, preemption: 0/1 "
                                            "nodes are available: 1 Preemption is not helpful for scheduling.",
                                            why)),
                  by_name);
  };
  const auto unmade = [](std::string_view why) { return event("a-0", "Warning", "FailedResourceClaimCreation", why); };
  check_rows(
      "job", {job("a")},
      {
          {{refused("1 cannot allocate all claims")}, "waiting busy-devices", "its turn for devices"},
          {{refused("resourceclaim in use")}, "waiting busy-devices", "that other pods use"},
          {{refused("resource claim ml/shared is in the process of being allocated")},
           "waiting busy-devices",
           "its turn"},
          {{refused("request gpu: device class gpu.example.com does not exist")}, "stuck no-device", "gpu.example.com"},
          {{pod_of("a", "", from_template, 5)}, "waiting resource-claim", "from the template one-gpu"},
          {{pod_of("a", "", by_name)}, "stuck resource-claim", "the ResourceClaim shared"},
          {{pod_of("a", "", from_template, 5), unmade(R"(PodResourceClaim gpu: resource claim template "one-gpu": )"
                                                      R"(resourceclaimtemplate.resource.k8s.io "one-gpu" not found)")},
           "stuck resource-claim",
           R"(the ResourceClaimTemplate "one-gpu" does not exist)"},
          {{pod_of("a", "", from_template), unmade("exceeded quota: q, requested: d=1, used: d=2, limited: d=2")},
           "waiting resource-quota",
           "ResourceQuota"},
          {{pod_of("a", "", from_template), unmade("exceeded quota: q, requested: d=3, used: d=0, limited: d=2")},
           "stuck resource-claim",
           "is refused"},
          {{pod_of("a", "resourceClaimStatuses: [{name: gpu, resourceClaimName: made}]", from_template)},
           "stuck no-scheduler",
           "seems not to run"},
      });
  check_rows("job", {job("a", {}, pod_spec(9)), node("a", 8)},
             {{{refused("1 cannot allocate all claims")}, "stuck node/no-node", "cannot allocate all claims"}});
}

constexpr std::string_view kNoNodeFits =
    "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available: 1 Preemption is not helpful";
constexpr std::string_view kNodesAreBusy =
    "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are available: 1 No preemption victims found";

TEST_CASE("why reports what an autoscaler has said") {
  const auto normal = [](std::string_view reason, std::string_view message, std::time_t age = 60) {
    return event("a-0", "Normal", reason, message, age);
  };
  const auto karpenter = [](const std::string& why, std::time_t age = 60) {
    return event("a-0", "Warning", "FailedScheduling", "Failed to schedule pod, " + why, age);
  };
  const auto of_claim = [](std::string_view reason) {
    return event("gpu-x", "Warning", reason, "its words", 30, "NodeClaim");
  };
  const auto no_scale_up = [&](const std::string& why) {
    return normal("NotTriggerScaleUp", "pod didn't trigger scale-up: " + why);
  };
  const std::string nominated = normal("Nominated", "Pod should schedule on: nodeclaim/gpu-x");
  const std::string no_type = "no instance type has enough resources";
  check_rows(
      "job", {job("a", {}, pod_spec(9)), node("a", 8), pod_of("a", unschedulable(kNoNodeFits))},
      {
          {{nominated}, "waiting new-nodes", "nodeclaim/gpu-x"},
          {{nominated, of_claim("InsufficientCapacityError")}, "waiting no-capacity", "its words"},
          {{nominated, of_claim("NodeClassNotReady")}, "stuck node-class", "administrator"},
          {{karpenter(no_type)}, "stuck no-node", no_type},
          {{karpenter("incompatible requirements; all available instance types exceed limits for nodepool")},
           "waiting pool-limit",
           "at its limit"},
          {{karpenter("node limits have been exhausted for nodepool")}, "waiting pool-limit", "at its limit"},
          {{nominated, karpenter(no_type, 90)}, "waiting new-nodes", "Karpenter"},
          {{nominated, karpenter(no_type, 30)}, "stuck no-node", "no pool can make one"},
          {{nominated, no_scale_up("1 Insufficient cpu")}, "waiting new-nodes", "Karpenter"},
          {{normal("TriggeredScaleUp", "pod triggered scale-up: [{gpu 0->1}]")}, "waiting new-nodes", "0->1"},
          {{normal("TriggeredScaleUp", "", 900), no_scale_up("2 Insufficient cpu")}, "stuck no-node", "2 Insuff"},
          {{no_scale_up("1 in backoff after failed scale-up")}, "waiting no-capacity", "cloud provider"},
          {{no_scale_up("1 max node group size reached")}, "stuck pool-limit", "max node group size"},
      });
  check_rows("job", {job("a"), node("a", 8), pod_of("a", unschedulable(kNodesAreBusy))},
             {
                 {{no_scale_up("1 max node group size reached")}, "waiting pool-limit", "raise the limit"},
                 {{karpenter(no_type)}, "waiting busy-nodes", no_type},
             });
}

TEST_CASE("why reads the scheduler and the kubelet") {
  const auto container = [](std::string_view state) {
    return pod_of("a", fmt::format("phase: Pending, containerStatuses: [{{name: main, image: x, {}}}]", state),
                  "nodeName: a");
  };
  const std::string creating = container("state: {waiting: {reason: ContainerCreating}}");
  check_rows(
      "job", {job("a")},
      {
          {{pod_of("a", unschedulable(kNodesAreBusy))}, "waiting busy-nodes", "no pod of this namespace holds cpu"},
          {{pod_of("a", unschedulable(kNoNodeFits))}, "stuck no-node", "1 Insufficient cpu\n"},
          {{pod_of("a", "nominatedNodeName: a, " + unschedulable(kNoNodeFits))}, "waiting busy-nodes", "being freed"},
          {{pod_of("a", "", "", 5)}, "starting scheduling", "not looked at it yet"},
          {{pod_of("a", "", "schedulerName: volcano", 5)}, "stuck no-scheduler", "\"volcano\""},
          {{pod_of("a", "", "schedulingGates: [{name: example.com/ok}]")}, "stuck gate", "example.com/ok"},
          {{container("state: {waiting: {reason: ErrImagePull, message: \"\\e[2J\"}}")}, "stuck image", "\\x1b[2J"},
          {{container("state: {waiting: {reason: CrashLoopBackOff}}")}, "stuck crash-loop", "kubectl logs -n ml a-0"},
          {{pod_of("a", "", "nodeName: a")}, "stuck no-kubelet", "has not taken it up"},
          {{creating}, "starting starting", "being created"},
          {{creating, event("a-0", "Warning", "FailedPrepareDynamicResources", "x")},
           "stuck device-driver",
           "node \"a\""},
      });
}

TEST_CASE("why does not say yes where it could not look") {
  Cluster cluster({job("a"), running_pod_of("a")});
  cluster.forbidden = {"pods"};
  const inspect::stuck::Answer answer = cluster.why("job/a");
  CHECK_THAT(answer_text(answer), says("cannot tell whether it runs"));
  CHECK(answer_json(answer)["unread"][0]["resource"] == "pods");
}

TEST_CASE("why follows a child to its owner, and names what it cannot find") {
  Cluster cluster({job("a"), running_pod_of("a")});
  CHECK(answer_text(cluster.why("po/a-0")) == "Job ml/a: running (1 of 1 pod)\n  Pod ml/a-0 belongs to Job ml/a\n");
  CHECK_THAT(failure_of([&] { cluster.why("job/b"); }), says(R"(has no Job named "b")"));
  CHECK_THAT(failure_of([&] { cluster.why("pod/a"); }), says("; it has a-0"));
  CHECK_THAT(failure_of([&] { cluster.why("jbo/a"); }), says("write one of: job"));
  CHECK_THAT(failure_of([&] { cluster.why("a"); }), says("write KIND/NAME"));
}

}  // namespace
}  // namespace usher::tests::stored
