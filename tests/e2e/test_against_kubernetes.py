"""usher's predictions against the real API server, scheduler and Job controller."""

import json
from typing import ClassVar

from tests import differential
from tests.differential import islands, mutations
from tests.e2e.harness import ClusterTest, Json, Release, wait_until
from tests.e2e.queue_objects import job

SANDBOX = {"apiVersion": "node.k8s.io/v1", "kind": "RuntimeClass", "metadata": {"name": "sandbox"}, "handler": "runsc"}


class AgainstTheApiServer(ClusterTest):
    values = None
    default_admission = True

    def refusal(self, workload: Json) -> str:
        for path, body in mutations.requests_for(workload):
            try:
                status, answer = self.cluster.api.request("POST", f"{path}?dryRun=All&fieldValidation=Strict", body)
            except ConnectionResetError:
                return "the API server gives up on this request without an answer"
            if status >= 300:
                return str(answer["message"])
        return ""

    def test_what_the_api_server_adds_is_not_contradicted(self) -> None:
        patient = {"metadata": {"name": "patient"}, "value": 5, "preemptionPolicy": "Never"}
        self.cluster.apply(
            [
                SANDBOX | {"metadata": {"name": "boxed"}, "scheduling": {"nodeSelector": {"pool": "box"}}},
                {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass"} | patient,
            ]
        )
        pods: list[Json] = [
            {"priorityClassName": name, "preemptionPolicy": policy}
            for name in ("", "patient")
            for policy in ("Never", "PreemptLowerPriority")
        ]
        pods += [{"priorityClassName": "patient", "priority": number} for number in (0, 5)]
        pods += [{"runtimeClassName": "boxed", "nodeSelector": {"pool": pool}} for pool in ("box", "other")]
        pods += [
            {shared: True, "securityContext": {"sysctls": [{"name": name, "value": "1"}]}}
            for shared in ("hostNetwork", "hostIPC")
            for name in ("net/core/somaxconn", "kernel.sem", "kernel.shmall", "fs.mqueue.msg_max", "kernel.domainname")
        ]
        pods += [
            {"containers": [{"name": "a", "image": "a", "resources": {"limits": {"cpu": 1, "hugepages-2Mi": size}}}]}
            for size in ("0", "3Mi", "4M", "1Gi")
        ]
        labels = [{"job-name": "train"}, {"batch.kubernetes.io/job-name": "b"}, {"controller-uid": "a"}, {"app": "a"}]
        changes: list[tuple[Json, Json, Json]] = [(pod, {}, {}) for pod in pods]
        changes += [({}, own, {}) for own in labels]
        changes += [({}, own, {"selector": {"matchLabels": own}}) for own in labels]
        workloads = [job("train") for _ in changes]
        for workload, (pod, own, more) in zip(workloads, changes):
            workload["spec"] |= more
            workload["spec"]["template"]["metadata"]["labels"] = own
            workload["spec"]["template"]["spec"] |= pod
        for change, workload, findings in zip(changes, workloads, differential.findings_of(self.cluster, workloads)):
            errors = [finding["message"] for finding in findings if finding["severity"] == "error"]
            refusal = self.refusal(workload)
            with self.subTest(change):
                self.assertEqual(bool(errors), bool(refusal), (errors, refusal))

    def test_mutated_workloads(self) -> None:
        self.cluster.apply(
            [
                SANDBOX,
                {
                    "apiVersion": "scheduling.k8s.io/v1",
                    "kind": "PriorityClass",
                    "metadata": {"name": "batch"},
                    "value": 1,
                },
            ]
        )
        chance = differential.chance()
        workloads = [mutations.valid_workload(chance) for _ in range(differential.trials(400))]
        changes = [f"{workload['kind']} {mutations.mutate(workload, chance)}" for workload in workloads]
        refusals = [self.refusal(workload) for workload in workloads]
        false_errors, missed = [], []
        for change, refusal, findings in zip(changes, refusals, differential.findings_of(self.cluster, workloads)):
            errors = [finding for finding in findings if finding["severity"] == "error"]
            # The kubelet refuses such an image, and no node has contradictory labels.
            errors = [finding for finding in errors if finding["rule"] not in ("pod/image", "label/contradiction")]
            # JobSet's real CRD, which is not installed here, wants the names in `env` to differ.
            errors = [
                f for f in errors if not (change.startswith("JobSet") and f["message"].startswith("two variables"))
            ]
            if errors and not refusal:
                false_errors.append(f"{change}: {errors[0]['message']}")
            # Warnings about the objects that this cluster lacks would hide a miss.
            if refusal and not [
                f for f in findings if f["rule"] != "pod/missing-object" or "serviceaccount" in refusal
            ]:
                missed.append(f"{change}: {refusal[:250]}")
        refused = sum(map(bool, refusals))
        print(
            f"{len(workloads)} mutations, {refused} refused: {len(missed)} missed, {len(false_errors)} false errors",
            *missed,
            sep="\n",
        )
        self.assertEqual(false_errors, [])
        self.assertGreater(refused, len(workloads) / 4)
        self.assertLessEqual(len(missed), refused * 0.05)


class AgainstTheJobController(ClusterTest):
    values = None
    default_admission = True
    # By namespace: what the controller's event says, and the rule that has to foresee it.
    FAULTS: ClassVar = {
        "capped": ("exceeded quota", "pod/quota"),
        "baseline": ("violates PodSecurity", "pod/security"),
        "classless": ("no PriorityClass with name urgent", "pod/unknown-class"),
    }

    def faulty_job(self, name: str, namespace: str) -> Json:
        manifest = job(name, cpu=8, namespace=namespace)
        manifest["spec"]["template"]["spec"] |= {
            "baseline": {"hostPID": True},
            "classless": {"priorityClassName": "urgent"},
        }.get(namespace, {})
        return manifest

    def test_usher_refuses_the_jobs_that_get_no_pod(self) -> None:
        for namespace in self.FAULTS:
            self.cluster.create_namespace(namespace, {"pod-security.kubernetes.io/enforce": "baseline"})
        self.cluster.kubectl("create", "quota", "cap", "--hard=requests.cpu=4", "-n", "capped")
        self.cluster.start_controller_manager("resourcequota")
        wait_until(lambda: bool(self.cluster.get("quota/cap", "-n", "capped")["status"]), "the quota to be counted")
        for namespace, (words, _) in self.FAULTS.items():
            self.cluster.apply(self.faulty_job("without-usher", namespace))
            wait_until(
                lambda: words in json.dumps(self.cluster.get("events", "-n", namespace)), f"the event in {namespace}"
            )
            self.assertEqual(self.cluster.get("pods", "-n", namespace)["items"], [])
        with Release(self.cluster):
            for namespace, (_, rule) in self.FAULTS.items():
                refusal = self.cluster.apply(self.faulty_job("with-usher", namespace), check=False)
                self.assertEqual(refusal.returncode, 1)
                self.assertIn(f"[usher {rule}]", refusal.stderr)
                self.cluster.apply(job("sound", namespace=namespace))


class AgainstTheScheduler(ClusterTest):
    values = None
    default_admission = True

    def create_bound_claim(self, zone: str) -> None:
        name, size = f"in-{zone}", {"storage": "1Gi"}
        terms = [{"matchExpressions": [{"key": islands.ZONE, "operator": "In", "values": [zone]}]}]
        volume = {
            "capacity": size,
            "hostPath": {"path": "/data"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": terms}},
        }
        modes = {"accessModes": ["ReadWriteMany"]}
        self.cluster.api.expect(
            "POST", "/api/v1/persistentvolumes", {"metadata": {"name": name}, "spec": volume | modes}
        )
        claims = "/api/v1/namespaces/ml/persistentvolumeclaims"
        metadata = {"name": name, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
        self.cluster.api.expect(
            "POST",
            claims,
            {"metadata": metadata, "spec": {"volumeName": name, "resources": {"requests": size}} | modes},
        )
        self.cluster.api.expect("PATCH", f"{claims}/{name}/status", {"status": {"phase": "Bound"}})

    def test_generated_jobs(self) -> None:
        chance = differential.chance()
        names = [f"island-{number}" for number in range(50)]
        for name in names:
            for node in islands.nodes_of(name, chance):
                self.cluster.create_node(node)
        for zone in islands.ZONES:
            self.create_bound_claim(zone)
        self.cluster.apply(SANDBOX | {"overhead": {"podFixed": {"cpu": "250m", "memory": "1Gi"}}})
        self.cluster.start_scheduler()
        jobs = [
            islands.job_on(names[number % len(names)], f"job-{number}", chance)
            for number in range(differential.trials(100))
        ]
        bound = [
            count
            for first in range(0, len(jobs), len(names))
            for count in differential.bound_pods(self.cluster, jobs[first : first + len(names)])
        ]
        policy = self.cluster.folder / "policy.yaml"
        policy.write_text("nodes: {extendedResourceToleration: false}")
        results = list(zip(jobs, bound, differential.findings_of(self.cluster, jobs, f"--policy={policy}")))
        placed = [findings for manifest, count, findings in results if count == manifest["spec"]["parallelism"]]
        unplaced = [(manifest, findings) for manifest, count, findings in results if count == 0]
        missed = [json.dumps(manifest["spec"]) for manifest, findings in unplaced if not findings]
        print(
            f"{len(jobs)} Jobs: {len(placed)} bound whole, {sum(map(bool, placed))} faulted; {len(unplaced)} unbound, {len(missed)} missed",
            *missed,
            sep="\n",
        )
        self.assertEqual([findings[0]["message"] for findings in placed if findings], [])
        self.assertGreater(min(len(placed), len(unplaced)), len(jobs) / 10)
        self.assertLessEqual(len(missed), len(unplaced) * 0.05)
