"""The chart's `policy` value at work: modes, exemptions and custom kinds."""

import json

from tests.e2e.harness import ClusterTest, Json, User, wait_until
from tests.e2e.workloads import ALICE, EXPRESSION, PARTITION, QUEUE_PATH, STRICT_POLICY, pod_template, workload


class ModesAndExemptions(ClusterTest):
    values = {
        "policy": STRICT_POLICY
        | {
            "namespaceModes": [{"namespace": "warn-*", "mode": "warn"}, {"namespace": "audited", "mode": "audit"}],
            "exempt": {"users": ["velero"], "groups": ["restorers"], "namespaces": ["sandbox"]},
            # What Helm makes of an unquoted `off`.
            "rules": {"label/with-pin": False},
        },
        "webhooks": {"excludedNamespaces": ["left-out"]},
    }

    @classmethod
    def prepare(cls) -> None:
        for namespace in ("warn-a", "audited", "sandbox", "left-out", "kueue-system"):
            cls.cluster.create_namespace(namespace)

    def submit(self, queue: str, namespace: str, user: User = ALICE) -> tuple[bool, str]:
        """Whether an admitted Job was patched, and its warnings."""
        job = workload("Job", "train", queue, namespace=namespace)
        result = self.cluster.apply(job, "--dry-run=server", "-o", "json", user=user)
        return QUEUE_PATH in json.loads(result.stdout)["metadata"]["annotations"], result.stderr

    def test_enforce_refuses(self) -> None:
        with self.assertRaisesRegex(AssertionError, "usher queue/ambiguous"):
            self.submit("batch", "ml")

    def test_warn_admits_tells_the_user_and_patches(self) -> None:
        self.assertRegex(self.submit("batch", "warn-a")[1], r"^Warning: .*\[usher queue/ambiguous\].*root.prod.batch")
        self.assertTrue(self.submit("vision", "warn-a")[0])

    def test_audit_only_logs_and_counts(self) -> None:
        pod = self.release.pod
        before = pod.metric("usher_dry_runs_total", webhook="validate", verdict="deny")
        for queue in ("batch", "vision"):
            self.assertEqual(self.submit(queue, "audited"), (False, ""))
        self.assertEqual(pod.metric("usher_dry_runs_total", webhook="validate", verdict="deny"), before + 1)
        wait_until(lambda: any(entry.get("namespace") == "audited" for entry in pod.log_entries()), "a log line")

    def test_the_exempt_are_neither_judged_nor_patched(self) -> None:
        for namespace, user in (("ml", User("velero")), ("ml", User("bob", ("restorers",))), ("sandbox", ALICE)):
            for queue in ("batch", "vision"):
                with self.subTest(namespace=namespace, user=user.name, queue=queue):
                    self.assertEqual(self.submit(queue, namespace, user), (False, ""))

    def test_excluded_namespaces_never_reach_usher(self) -> None:
        before = self.release.pod.metric("usher_admission_duration_seconds_count")
        for namespace in ("kube-system", "usher", "kueue-system", "left-out"):
            self.assertEqual(self.submit("batch", namespace), (False, ""))
        self.assertEqual(self.release.pod.metric("usher_admission_duration_seconds_count"), before)

    def test_a_rule_can_be_off(self) -> None:
        pinned = workload("Job", "pinned", node_selector={PARTITION: "gpu", "kubernetes.io/hostname": "node-1"})
        self.assertEqual(self.cluster.apply(pinned, user=ALICE).stderr, "")


class CustomKind(ClusterTest):
    values = {
        "policy": STRICT_POLICY
        | {"kinds": [{"group": "example.com", "kind": "Sweep", "podSets": [{"template": "spec.roles[].template"}]}]}
    }

    @classmethod
    def prepare(cls) -> None:
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        spec = {
            "group": "example.com",
            "names": {"kind": "Sweep", "plural": "sweeps"},
            "scope": "Namespaced",
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
        cls.cluster.apply(header | {"metadata": {"name": "sweeps.example.com"}, "spec": spec})
        cls.addClassCleanup(cls.cluster.kubectl, "delete", "crd", "sweeps.example.com")
        cls.cluster.wait_for_crds()

    def sweep(self, *expressions: str) -> Json:
        jobs = [workload("Job", "sweep", annotations={EXPRESSION: expression}) for expression in expressions]
        roles = [{"template": pod_template(job)} for job in jobs]
        return jobs[0] | {"apiVersion": "example.com/v1", "kind": "Sweep", "spec": {"roles": roles}}

    def test_it_is_patched(self) -> None:
        stored = json.loads(self.cluster.apply(self.sweep("gpu", "highmem"), "-o", "json", user=ALICE).stdout)
        selectors = [role["template"]["spec"]["nodeSelector"] for role in stored["spec"]["roles"]]
        self.assertEqual(selectors, [{PARTITION: "gpu"}, {PARTITION: "highmem"}])

    def test_it_is_judged(self) -> None:
        text = self.cluster.apply(self.sweep("gpu", "tpu"), user=ALICE, check=False).stderr
        self.assertRegex(text, r"spec\.roles\[1\]\.template\..*\[usher label/not-accessible\]")
