"""What becomes of usher's answers on their way through a real API server and kubectl."""

import json

from tests.commands.serving import faulty_job
from tests.e2e.harness import ClusterTest, Json, wait_until
from tests.e2e.queue_objects import job as queued_job
from tests.e2e.queue_objects import local_queue, queue_chain


def job(namespace: str) -> Json:
    """With two topology modes."""
    template = faulty_job()["request"]["object"]["spec"]["template"]
    template["metadata"] = {"annotations": template["metadata"]["annotations"]}
    metadata = {"name": "train", "namespace": namespace, "labels": {"kueue.x-k8s.io/queue-name": "training"}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": {"template": template}}


class Wire(ClusterTest):
    values = {
        "policy": {
            "help": "#platform",
            "namespaceModes": [{"namespace": mode, "mode": mode} for mode in ("warn", "audit")],
        }
    }

    def try_apply(self, manifest: Json) -> tuple[int, str]:
        self.cluster.create_namespace(manifest["metadata"]["namespace"])
        result = self.cluster.apply(manifest, "--dry-run=server", check=False)
        return result.returncode, result.stderr

    def test_kubectl_prints_every_fault_with_its_rule_and_remedy(self) -> None:
        status, text = self.try_apply(job("ml"))
        self.assertEqual(status, 1)
        self.assertRegex(text, r'(?m)^The Job "train" is invalid:')
        for rule in ("topology/multiple-modes", "queue/unknown"):
            self.assertRegex(text, rf"(?m)^\* \S+: .* \[usher {rule}\]\n  \S")

    def test_kubectl_ends_a_refusal_with_the_nearest_help(self) -> None:
        self.assertRegex(self.try_apply(job("ml"))[1], r"\nfor help: #platform\n$")
        self.assertRegex(self.try_apply(job("warn"))[1], r"\nWarning: for help: #platform\n$")
        queue = local_queue("helped", "helped")
        queue["metadata"]["annotations"] = {"usher.internal/help": "#vision"}
        self.cluster.apply([*queue_chain("helped"), queue])
        too_large = queued_job("large", "helped", cpu=999)
        wait_until(lambda: self.try_apply(too_large)[1].endswith("\nfor help: #vision\n"), "the queue's help")

    def test_warnings_survive_whole(self) -> None:
        status, text = self.try_apply(job("warn"))
        self.assertEqual(status, 0)
        self.assertRegex(text, r'(?m)^Warning: Job "train" would be refused: .* \[usher topology/multiple-modes\] \S')

    def test_audit_says_nothing_and_counts_a_dry_run_apart(self) -> None:
        def counts() -> list[float]:
            pod = self.release.pod
            return [pod.metric(f"usher_{name}_total", verdict="deny") for name in ("dry_runs", "admission_requests")]

        dry, real = counts()
        self.assertEqual(self.try_apply(job("audit")), (0, ""))
        self.assertEqual(counts(), [dry + 1, real])
        self.assertEqual(self.cluster.apply(job("audit")).stderr, "")
        self.assertEqual(counts(), [dry + 1, real + 1])

    def test_audit_tells_the_api_servers_audit_log(self) -> None:
        self.cluster.create_namespace("audit")
        manifest = job("audit")
        manifest["metadata"]["name"] = "audited"
        self.cluster.apply(manifest)

        def annotations() -> Json | None:
            events = map(json.loads, self.cluster.audit_log.read_text().split("\n")[:-1])
            return next((each["annotations"] for each in events if each["objectRef"].get("name") == "audited"), None)

        noted = wait_until(annotations, "the audit event")
        self.assertEqual(noted["validate.usher.internal/verdict"], "deny")
        self.assertIn("[usher topology/multiple-modes]", noted["validate.usher.internal/findings"])

    def test_the_largest_review_is_judged(self) -> None:
        manifest = job("ml")
        manifest["spec"]["template"]["spec"]["containers"][0]["args"] = ["<" * 3_100_000]
        status, answer = self.cluster.api.request("POST", "/apis/batch/v1/namespaces/ml/jobs?dryRun=All", manifest)
        self.assertEqual(status, 422)
        self.assertIn("topology/multiple-modes", answer["message"])
