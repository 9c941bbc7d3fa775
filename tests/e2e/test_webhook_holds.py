"""The webhook keeps its word under bursts, padding, outages and large objects, and tells releases from users."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.commands.serving import is_sanitized, memory_mib
from tests.e2e.harness import ClusterTest, Json, User, wait_until
from tests.e2e.queue_objects import job, queue_chain, wait_for_refusal
from tests.e2e.workloads import ALICE, STRICT_POLICY, owned_by, workload

JOBS = "/apis/batch/v1/namespaces/ml/jobs?dryRun=All"


class ClosedQueue(ClusterTest):
    """Only the group ml may use `vision`. The API server fails open, as it does by default."""

    values = {
        "policy": STRICT_POLICY,
        "webhooks": {"mutating": {"failurePolicy": "Ignore"}, "validating": {"failurePolicy": "Ignore"}},
    }

    def create(self, manifest: Json, user: User) -> tuple[int, str]:
        command = ("create", "--dry-run=server", "--validate=false", "-f", "-")
        result = self.cluster.kubectl(*command, stdin=json.dumps(manifest), user=user, check=False)
        return result.returncode, result.stderr

    def test_padding_is_no_way_in_and_keeps_nobody_out(self) -> None:
        padded = workload("Job", "padded")
        padded["spec"]["template"]["spec"]["containers"][0]["args"] = [""] * 310_000
        status, text = self.create(padded, User("mallory"))
        self.assertEqual(status, 1)
        self.assertIn("[usher queue/forbidden]", text)
        status, text = self.create(padded, ALICE)
        self.assertEqual(status, 0, text)
        self.assertIn("only its access to queues was checked", text)

    def test_an_account_that_users_can_make_is_no_way_in(self) -> None:
        owner = {"apiVersion": "ray.io/v1", "kind": "RayJob", "metadata": {"name": "made-up", "uid": "1"}}
        child = owned_by(workload("Job", "child"), owner)
        self.assertIn("queue/forbidden", self.create(child, User("system:serviceaccount:default:kuberay-operator"))[1])
        self.assertEqual(self.create(child, User("system:serviceaccount:ray-system:kuberay-operator")), (0, ""))

    def test_a_refusal_does_not_say_who_else_may_submit(self) -> None:
        text = self.create(workload("Job", "curious"), User("mallory"))[1]
        self.assertIn("ask the cluster's administrator for access to root.research", text)
        self.assertNotIn("group ml", text)

    def test_helm_cannot_store_a_broken_policy(self) -> None:
        stored = self.cluster.get("configmap/usher-policy", "-n", "usher")["data"]
        self.addCleanup(self.release.values.update, {"policy": STRICT_POLICY})
        with self.assertRaisesRegex(AssertionError, r"cannot load this policy: policy.yaml:\d+:\d+: .*requried"):
            self.release.upgrade({"policy": {"queues": {"requried": ["Job"]}}})
        self.assertEqual(self.cluster.get("configmap/usher-policy", "-n", "usher")["data"], stored)


class LiveCluster(ClusterTest):
    def test_each_of_a_burst_of_bad_jobs_is_refused(self) -> None:
        """More than the confirming reads could serve one by one, and each with a typo of its own."""
        self.cluster.apply(queue_chain("burst"))
        wait_for_refusal(self.cluster, job("first", "brust"), "queue/unknown")

        def submit(first: int) -> list[int]:
            with closing(self.cluster.connect()) as api:
                return [api.request("POST", JOBS, job("bad", f"typo-{first + n}"))[0] for n in range(50)]

        with ThreadPoolExecutor(16) as pool:
            statuses = [status for batch in pool.map(submit, range(0, 800, 50)) for status in batch]
        self.assertEqual(statuses, [422] * 800)

    def test_only_a_release_tool_may_bring_the_queue_later(self) -> None:
        def marked(**metadata: Json) -> Json:
            manifest = job("early", "comes-later")
            for field, entries in metadata.items():
                manifest["metadata"].setdefault(field, {}).update(entries)
            return manifest

        by_label = marked(labels={"app.kubernetes.io/instance": "train", "app.kubernetes.io/managed-by": "Helm"})
        by_annotation = marked(annotations={"argocd.argoproj.io/tracking-id": "train:batch/Job:ml/early"})
        for manifest in (by_label, by_annotation):
            self.assertEqual(self.cluster.apply(manifest, "--dry-run=server", check=False).returncode, 1)
            # Argo CD applies with kubectl's code, under this name.
            for way in ("--server-side=false", "--server-side=true"):
                result = self.cluster.apply(manifest, "--dry-run=server", "--field-manager=argocd-controller", way)
                self.assertIn("unless the same release brings it", result.stderr)

    def test_memory_follows_what_is_kept_of_large_objects(self) -> None:
        before = memory_mib(self.release.pod.process.pid, "VmHWM")
        container = {"name": "node", "args": ["x" * 1_000_000]}
        template = {"spec": {"template": {"spec": {"containers": [container]}}}}
        spec = {"template": {"spec": {"replicatedJobs": [{"name": "node", "template": template}]}}}
        path = "/apis/trainer.kubeflow.org/v1alpha1/namespaces/ml/trainingruntimes"
        self.addCleanup(self.cluster.api.expect, "DELETE", path)
        for number in range(70):
            head = {"apiVersion": "trainer.kubeflow.org/v1alpha1", "kind": "TrainingRuntime"}
            self.cluster.api.expect("POST", path, head | {"metadata": {"name": f"large-{number}"}, "spec": spec})
        self.release.restart()
        pod = self.release.pod
        wait_until(lambda: pod.metric("usher_cache_synced", resource="trainingruntimes"), "the runtimes to be listed")
        if not is_sanitized(pod.process.pid):
            self.assertLess(memory_mib(pod.process.pid, "VmHWM"), before + 30)


class Impersonation(ClusterTest):
    values = None

    def test_the_api_server_takes_the_uid_and_the_extras_from_usher_as_from_kubectl(self) -> None:
        """The account may act as alice, but with no other uid and team than these."""
        rules = [
            {"apiGroups": [group], "resources": [resource], "resourceNames": [name], "verbs": ["impersonate"]}
            for group, resource, name in [
                ("", "users", "alice"),
                ("", "groups", "system:masters"),
                ("authentication.k8s.io", "uids", "7"),
                ("authentication.k8s.io", "userextras/example.com/team", "vision"),
            ]
        ]
        head = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}
        self.cluster.apply(head | {"metadata": {"name": "proxy"}, "rules": rules})
        self.cluster.kubectl("create", "clusterrolebinding", "proxy", "--clusterrole=proxy", "--user=proxy")
        self.addCleanup(self.cluster.kubectl, "delete", "clusterrole/proxy", "clusterrolebinding/proxy")
        path = self.cluster.kubeconfig_for("proxy")
        config = json.loads(path.read_text())
        for uid, team, may in (("7", "vision", True), ("8", "vision", False), ("7", "speech", False)):
            acting = {"as": "alice", "as-groups": ["system:masters"], "as-uid": uid}
            config["users"][0]["user"] |= acting | {"as-user-extra": {"example.com/team": [team]}}
            path.write_text(json.dumps(config))
            with self.subTest(uid=uid, team=team):
                theirs = self.cluster.kubectl(f"--kubeconfig={path}", "get", "--raw=/api/v1/namespaces", check=False)
                ours = self.cluster.usher("snapshot", f"--kubeconfig={path}", check=False)
                self.assertEqual((theirs.returncode == 0, ours.returncode == 0), (may, may), ours.stderr)
