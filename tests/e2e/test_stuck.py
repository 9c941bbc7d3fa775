"""`usher why` and `usher audit` on workloads that are stuck, with the real controllers and scheduler.

The test writes the statuses of kubelets and of Kueue, in the words that their source gives them.
"""

import json
from typing import Any

from tests.e2e.harness import USHER, ClusterTest, Json, Result, run, wait_until
from tests.e2e.queue_objects import cluster_queue, dry_run, job, kueue, local_queue, queue_chain
from tests.e2e.workloads import owned_by

GPU = "nvidia.com/gpu"
WORKLOADS = "/apis/kueue.x-k8s.io/v1beta2/namespaces/ml/workloads"
NO_QUOTA = (
    "couldn't assign flavors to pod set main: insufficient unused quota for cpu in flavor training, 4 more needed"
)

# By workload: the exit status, the cause, and words of the first line.
ANSWERS = {
    "ml/runs": (0, "running", "running (1 of 1 pod)"),
    "ml/done": (0, "finished", "finished"),
    "ml/gave-up": (1, "failed", "exit code 3"),
    "ml/paused": (1, "suspended", "suspended by hand"),
    "ml/in-line": (0, "quota", 'its turn in the queue "training", for quota of cpu'),
    "ml/above-quota": (1, "queue/exceeds-quota", "cpu"),
    "ml/no-queue": (1, "queue/unknown", "trainign"),
    "ml/checked": (0, "admission-check", 'admission check "provision"'),
    "ml/deactivated": (1, "deactivated", "deactivated"),
    "ml/unseen": (1, "no-kueue-workload", "Kueue has no Workload"),
    "ml/orphan": (1, "no-scheduler", '"volcano" seems not to run'),
    "ml/gated": (1, "gate", "example.com/approval"),
    "capped/greedy": (1, "refused", "exceeded quota: cap"),
    "baseline/root": (1, "refused", "violates PodSecurity"),
    "ml/forbidden": (1, "refused", "ask the platform team"),
    "ml/no-class": (1, "refused", "no PriorityClass with name urgent"),
    "ml/no-account": (1, "refused", 'serviceaccount "absent" not found'),
    "ml/huge": (1, "no-node", f"Insufficient {GPU}"),
    "ml/elsewhere": (1, "no-node", "didn't match Pod's node affinity/selector"),
    "ml/second": (0, "busy-nodes", f"its turn for a node: 0/1 nodes are available: 1 Insufficient {GPU}"),
    "ml/no-claim": (1, "claim", "absent"),
    "ml/unbound": (1, "claim", '"slow" not found'),
    "ml/no-image": (1, "image", '"example.com/task:1" cannot be pulled'),
    "ml/no-secret": (1, "container-config", 'secret "token" not found'),
    "ml/no-map": (1, "volume", 'configmap "settings" not found'),
    "ml/crashes": (1, "crash-loop", "exit code 137 (OOMKilled)"),
}

HOSTNAME_POLICY = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: hostnames}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]}
  validations: [{expression: "!has(object.spec.hostname)", message: ask the platform team for a hostname}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: hostnames}
spec: {policyName: hostnames, validationActions: [Deny]}
"""


def job_with(name: str, namespace: str = "ml", gpus: int = 0, pods: int = 1, **pod_spec: Any) -> Json:
    manifest = job(name, namespace=namespace)
    manifest["spec"] |= {"parallelism": pods, "backoffLimit": 0}
    spec = manifest["spec"]["template"]["spec"]
    spec |= pod_spec
    spec["containers"][0]["resources"]["limits"] = {GPU: gpus} if gpus else {}
    return manifest


def suspended(name: str, queue: str = "", cpu: int = 4) -> Json:
    manifest = job(name, queue, cpu)
    manifest["spec"]["suspend"] = True
    return manifest


def claiming(name: str) -> list[Json]:
    return [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]


class Stuck(ClusterTest):
    values = None
    default_admission = True

    @classmethod
    def prepare(cls) -> None:
        cluster = cls.cluster
        for namespace in ("capped", "baseline"):
            cluster.create_namespace(namespace, {"pod-security.kubernetes.io/enforce": "baseline"})
        cluster.kubectl("create", "quota", "cap", "--hard=requests.cpu=500m", "-n", "capped")
        cluster.apply(HOSTNAME_POLICY)
        cls.addClassCleanup(
            cluster.kubectl, "delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", "hostnames"
        )
        # The API server takes up a new policy a moment later.
        spec = job_with("probe", hostname="mine")["spec"]["template"]["spec"]
        probe = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe", "namespace": "ml"}, "spec": spec}
        wait_until(lambda: "ask the platform team" in dry_run(cluster, probe).stderr, "the policy on hostnames")
        size = {"cpu": "64", "pods": "110", GPU: "8"}
        cluster.create_node({"metadata": {"name": "gpu-1"}, "status": {"allocatable": size, "capacity": size}})
        claim = {
            "storageClassName": "slow",
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": "1Gi"}},
        }
        cluster.api.expect(
            "POST", "/api/v1/namespaces/ml/persistentvolumeclaims", {"metadata": {"name": "data"}, "spec": claim}
        )
        cluster.start_controller_manager("resourcequota", "persistentvolume-binder")
        cluster.start_scheduler()
        cluster.apply([*queue_chain("training"), job_with("runs", gpus=8)])
        cls.play_kubelet("runs", "Running", {"state": {"running": {}}})
        cluster.apply(
            [
                *(job_with(name) for name in ("done", "gave-up", "no-secret", "no-map", "crashes")),
                job_with("no-image", pods=5),
                job_with("orphan", schedulerName="volcano"),
                job_with("gated", schedulingGates=[{"name": "example.com/approval"}]),
                job_with("greedy", "capped"),
                job_with("root", "baseline", hostPID=True),
                job_with("forbidden", hostname="mine"),
                job_with("no-class", priorityClassName="urgent"),
                job_with("no-account", serviceAccountName="absent"),
                job_with("huge", gpus=16),
                job_with("elsewhere", nodeSelector={"disk": "ssd"}),
                job_with("second", gpus=4),
                job_with("no-claim", volumes=claiming("absent")),
                job_with("unbound", volumes=claiming("data")),
                suspended("paused"),
                suspended("above-quota", "training", cpu=9),
                suspended("no-queue", "trainign"),
                *(suspended(name, "training") for name in ("ahead", "in-line", "checked", "deactivated", "unseen")),
            ]
        )
        cls.play_kubelets()
        cls.play_kueue()

    @classmethod
    def play_kubelet(cls, name: str, phase: str, container: Json, count: int = 1) -> Json:
        def bound_pods() -> list[Json]:
            pods = cls.cluster.api.expect("GET", f"/api/v1/namespaces/ml/pods?labelSelector=job-name={name}")["items"]
            return list(pods) if sum("nodeName" in pod["spec"] for pod in pods) == count else []

        pods = wait_until(bound_pods, f"the pods of {name}")
        status = {
            "name": "main",
            "image": "example.com/task:1",
            "imageID": "",
            "ready": False,
            "restartCount": 0,
        } | container
        for pod in pods:
            path = f"/api/v1/namespaces/ml/pods/{pod['metadata']['name']}/status"
            cls.cluster.api.expect("PATCH", path, {"status": {"phase": phase, "containerStatuses": [status]}})
        return pods[0]

    @classmethod
    def play_kubelets(cls) -> None:
        def waiting(reason: str, message: str = "") -> Json:
            return {"state": {"waiting": {"reason": reason, "message": message}}}

        cls.play_kubelet("done", "Succeeded", {"state": {"terminated": {"exitCode": 0}}})
        cls.play_kubelet("gave-up", "Failed", {"state": {"terminated": {"exitCode": 3, "reason": "Error"}}})
        cls.play_kubelet("no-image", "Pending", waiting("ImagePullBackOff", "Back-off pulling image\x1b[2J"), count=5)
        cls.play_kubelet("no-secret", "Pending", waiting("CreateContainerConfigError", 'secret "token" not found'))
        killed = {"lastState": {"terminated": {"exitCode": 137, "reason": "OOMKilled"}}}
        cls.play_kubelet(
            "crashes", "Running", waiting("CrashLoopBackOff", "back-off 40s restarting failed container") | killed
        )
        pod = cls.play_kubelet("no-map", "Pending", waiting("ContainerCreating"))
        event = {
            "metadata": {"name": "no-map"},
            "involvedObject": {"kind": "Pod"}
            | {field: pod["metadata"][field] for field in ("name", "namespace", "uid")},
            "type": "Warning",
            "reason": "FailedMount",
            "message": 'MountVolume.SetUp failed for volume "settings" : configmap "settings" not found',
        }
        cls.cluster.api.expect("POST", "/api/v1/namespaces/ml/events", event)

    @classmethod
    def play_kueue(cls) -> None:
        def pending(message: str) -> Json:
            return {
                "conditions": [{"type": "QuotaReserved", "status": "False", "reason": "Pending", "message": message}]
            }

        reserved = {
            "conditions": [{"type": "QuotaReserved", "status": "True"}],
            "admission": {"clusterQueue": "training", "podSetAssignments": [{"resourceUsage": {"cpu": "8"}}]},
            "admissionChecks": [{"name": "provision", "state": "Pending"}],
        }
        statuses: list[tuple[str, Json, Json]] = [
            ("checked", {}, reserved),
            ("ahead", {"priority": 10}, pending(NO_QUOTA)),
            ("in-line", {}, pending(NO_QUOTA)),
            (
                "above-quota",
                {"priority": -1},
                pending("insufficient quota for cpu in flavor training, request > maximum capacity (9 > 8)"),
            ),
            ("deactivated", {"active": False}, {}),
        ]
        for name, spec, status in statuses:
            workload = kueue("Workload", f"job-{name}", {"queueName": "training"} | spec, "ml")
            cls.cluster.api.expect("POST", WORKLOADS, owned_by(workload, cls.cluster.get(f"job/{name}", "-n", "ml")))
            cls.cluster.api.expect("PATCH", f"{WORKLOADS}/job-{name}/status", {"status": status})

    def why(self, workload: str, *flags: str) -> Result:
        namespace, name = workload.split("/")
        return self.cluster.usher("why", f"job/{name}", "-n", namespace, *flags, check=False)

    def test_each_cause_is_in_the_first_line(self) -> None:
        for workload, (status, cause, words) in ANSWERS.items():
            with self.subTest(workload):
                try:
                    wait_until(lambda: words in self.why(workload).stdout.partition("\n")[0], words, timeout=30)
                except AssertionError:
                    self.fail(self.why(workload).stdout)
                answer = self.why(workload, "--format=json")
                self.assertEqual(
                    (answer.returncode, json.loads(answer.stdout)["cause"]), (status, cause), answer.stdout
                )

    def test_many_pods_with_one_cause_make_one_line(self) -> None:
        text = self.why("ml/no-image").stdout
        self.assertRegex(text, r"\n  Pod no-image-\w+ and 4 more, for \d+s: Back-off pulling image\\x1b\[2J\n")
        self.assertEqual(text.count("Pod no-image"), 1)

    def test_waiting_names_the_holders_and_those_ahead(self) -> None:
        self.assertIn(
            "cpu is held by Workload ml/job-checked (8)\n  1 workload waits ahead", self.why("ml/in-line").stdout
        )
        wait_until(lambda: f"{GPU} is held by Pod ml/runs-" in self.why("ml/second").stdout, "the holder of the GPUs")

    def test_rights_in_one_namespace_are_enough(self) -> None:
        self.cluster.kubectl(
            "create", "role", "look", "--verb=get,list", "--resource=jobs.batch,pods,events", "-n", "ml"
        )
        self.cluster.kubectl("create", "rolebinding", "look", "--role=look", "--user=ann", "-n", "ml")
        self.addCleanup(self.cluster.kubectl, "delete", "role,rolebinding", "look", "-n", "ml")
        as_ann = f"--kubeconfig={self.cluster.kubeconfig_for('ann')}"
        wait_until(
            lambda: "stuck: no node can take it" in self.why("ml/huge", as_ann).stdout, "ann's answer", timeout=20
        )
        self.assertRegex(self.why("ml/huge", as_ann).stderr, "going on without .*nodes.*, which you may not read")

    def test_the_audit_lists_what_is_stuck(self) -> None:
        def causes() -> dict[str, Json]:
            report = json.loads(self.cluster.usher("audit", "-A", "--format=json", check=False).stdout)
            return {f"{row['namespace']}/{row['name']}": row for row in report["stuck"]}

        at_rest = ("running", "finished", "failed", "suspended")
        expected = {name: cause for name, (_, cause, _) in ANSWERS.items() if cause not in at_rest} | {
            "ml/ahead": "quota"
        }
        wait_until(lambda: {name: row["cause"] for name, row in causes().items()} == expected, "all causes", timeout=40)
        self.assertEqual(causes()["ml/huge"]["waitsFor"], {GPU: "16"})
        text = self.cluster.usher("audit", "-A", check=False).stdout
        self.assertRegex(
            text, rf"stuck: no-node \(2 workloads\)\n(.*\n)?  Job ml/huge, for \d+\w, waits for 16 {GPU}: "
        )


class Administrators(ClusterTest):
    values = {"policy": {"rules": {"queue/exceeds-quota": "warning"}, "waivable": ["label"]}, "metricNamespaces": 1}

    @classmethod
    def prepare(cls) -> None:
        waived = job("waived", "training")
        waived["metadata"]["annotations"] = {"usher.internal/ignore": "label/multiple, queue"}
        cls.cluster.apply(
            [*queue_chain("training"), job("small", "training", cpu=2), job("large", "training", cpu=6), waived]
        )

    def what_if(self, *flags: str, stdin: str = "") -> tuple[int, list[str]]:
        done = run(USHER, "audit", "-A", "--format=json", *flags, stdin=stdin, env=self.cluster.env, check=False)
        return done.returncode, [f"{row['name']}: {row['verdict']}" for row in json.loads(done.stdout)["objects"]]

    def test_what_if_lists_only_the_verdicts_that_change(self) -> None:
        self.assertEqual(self.what_if("--with=-", stdin=json.dumps(cluster_queue("training", 4))), (1, ["large: warn"]))
        self.assertEqual(self.what_if("--with=-", stdin=json.dumps(cluster_queue("training", 6))), (0, []))
        status, changed = self.what_if("--without=resourceflavor/training")
        self.assertEqual((status, changed), (1, ["large: deny", "small: deny", "waived: deny", "training: deny"]))
        self.assertIn("no such object", self.cluster.usher("audit", "--without=node/absent", check=False).stderr)

    def test_the_installed_policy_is_used_and_named(self) -> None:
        file = self.cluster.folder / "job.json"
        file.write_text(json.dumps(job("huge", "training", cpu=9)))
        for command in (("check", "--live", str(file)), ("why", "job/small", "-n", "ml"), ("audit", "-n", "ml")):
            self.assertIn(
                "using the installed policy, ConfigMap usher/usher-policy", self.cluster.usher(*command).stderr
            )
        self.assertEqual(self.cluster.usher("check", "--live", "--policy=/dev/null", file, check=False).returncode, 1)

    def test_the_audit_shows_the_waivers_in_use(self) -> None:
        waivers = json.loads(self.cluster.usher("audit", "-n", "ml", "--format=json").stdout)["waivers"]
        self.assertEqual(
            [(row["waiver"], row["allowed"]) for row in waivers], [("label/multiple", True), ("queue", False)]
        )

    def test_the_webhook_only_warns_of_a_broken_queue(self) -> None:
        answer = self.cluster.apply(
            [cluster_queue("new", 1, flavor="absent"), local_queue("new", "absent")], "--dry-run=server"
        )
        self.assertEqual(answer.stderr.count("[usher config/missing-object]"), 2, answer.stderr)

    def test_findings_are_counted_for_a_bounded_number_of_namespaces(self) -> None:
        self.release.restart()
        for namespace in ("ml", "default", "ml"):
            self.cluster.apply(job("lost", "absent", namespace=namespace), check=False)
        counts = [
            self.release.pod.metric("usher_namespace_findings_total", workload_namespace=name)
            for name in ("ml", "(other)")
        ]
        self.assertEqual(counts, [2, 1])
