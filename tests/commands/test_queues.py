"""`usher queues`, with `resolve` and `import`."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

USHER = os.environ.get("USHER", "build/usher")
POLICY = ["--policy", "tests/data/policy/v1alpha1.yaml"]
YUNIKORN = ["--cluster", "tests/data/importers/yunikorn-configs.yaml"]
VOLCANO = ["--cluster", "tests/data/importers/volcano-queues.yaml"]
KUEUE = ["--cluster", "tests/data/importers/kueue.yaml"]
YARN = "tests/data/importers/capacity-scheduler.xml"


def usher(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "KUBECONFIG": "tests/data/absent-kubeconfig"}
    environment.pop("KUBERNETES_SERVICE_HOST", None)
    command = [USHER, *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=False, env=environment)


def sources(*arguments: str) -> dict[str, Any]:
    return {one["source"]: one for one in json.loads(usher("queues", *arguments, "--format", "json").stdout)["sources"]}


class ListTest(unittest.TestCase):
    def test_every_source_is_listed(self) -> None:
        listed = sources(*POLICY, *YUNIKORN, *VOLCANO, *KUEUE)
        queues = {(source, queue["name"]): queue for source, one in listed.items() for queue in one["queues"]}
        self.assertEqual(list(listed), ["policy", "kueue", "yunikorn", "volcano"])
        self.assertEqual(queues["policy", "batch"]["state"], "stopped")
        self.assertEqual(queues["policy", "lab"]["accessibleLabels"], ["gpu", "highmem"])
        self.assertEqual(queues["yunikorn", "prod"]["quotas"][0]["max"], "800Gi")
        self.assertEqual(queues["volcano", "research"]["quotas"][0]["guaranteed"], "128")
        self.assertEqual(queues["kueue", "gpus"]["topologyLevels"], ["example.com/rack", "kubernetes.io/hostname"])
        self.assertEqual(queues["kueue", "gpus"]["quotas"][0]["guaranteed"], "32")
        self.assertEqual(queues["kueue", "gone"]["state"], "missing")

    def test_text_shows_state_and_quota(self) -> None:
        text = usher("queues", *VOLCANO).stdout
        self.assertRegex(text, r"migration +stopped \(Closing\)")
        self.assertRegex(text, r"research +quota: cpu 128 \(up to 256\)")

    def test_without_a_source_it_asks_the_cluster(self) -> None:
        done = usher("queues")
        self.assertEqual(done.returncode, 2)
        self.assertIn("absent-kubeconfig", done.stderr)


class ResolveTest(unittest.TestCase):
    def test_each_of_yunikorns_rules_is_a_step(self) -> None:
        answer = sources("resolve", "root.prod.batch", "--as", "guest", "-n", "web", *YUNIKORN)["yunikorn"]
        self.assertEqual((answer["result"], answer["queue"], len(answer["steps"])), ("placed", "root.tenants.web", 3))

    def test_a_local_queue_leads_where_check_says(self) -> None:
        pod = "{apiVersion: v1, kind: Pod, metadata: {name: p, labels: {kueue.x-k8s.io/queue-name: train}}}"
        checked = json.loads(usher("check", "-", "-n", "ml", "--format", "json", *KUEUE, stdin=pod).stdout)
        answer = sources("resolve", "train", "-n", "ml", *KUEUE)["kueue"]
        self.assertEqual((answer["result"], answer["queue"]), ("placed", checked["objects"][0]["queue"]))
        self.assertIn(answer["queue"], [queue["path"] for queue in sources(*KUEUE)["kueue"]["queues"]])

    def test_it_fails_only_if_every_source_refuses(self) -> None:
        done = usher("queues", "resolve", "trian", "-n", "ml", *KUEUE, *VOLCANO)
        self.assertEqual(done.returncode, 1)
        self.assertIn('queue-name: "train"', done.stdout)
        self.assertEqual(usher("queues", "resolve", "vision", *KUEUE, *VOLCANO).returncode, 0)


class ImportTest(unittest.TestCase):
    def test_differences_go_to_standard_error(self) -> None:
        done = usher("queues", "import", "-", stdin=Path(YARN).read_text())
        self.assertEqual(done.returncode, 0)
        self.assertIn("differs from YARN: capacities", done.stderr)
        self.assertEqual(done.stdout, usher("queues", "import", YARN).stdout)

    def test_the_policy_keeps_yarns_node_labels(self) -> None:
        rows = [
            ("training", "highmem", "mira", True),
            ("root.engineering.batch", "highmem", "raj", True),
            ("root.engineering.batch", "gpu", "raj", False),
            ("root.default", "gpu", "sam", False),
        ]
        with tempfile.NamedTemporaryFile("w", suffix=".yaml") as policy:
            policy.write(usher("queues", "import", YARN).stdout)
            policy.flush()
            for queue, label, user, admitted in rows:
                notes = {"usher.internal/queue": queue, "usher.internal/node-label-expression": label}
                pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "p", "annotations": notes}, "spec": {}}
                group = "eng" if user == "raj" else "staff"
                flags = ["--policy", policy.name, "--as", user, "--as-group", group, "--format", "json", "--ignore=pod"]
                report = json.loads(usher("check", "-", *flags, stdin=json.dumps(pod)).stdout)
                with self.subTest(queue=queue, label=label):
                    rules = [finding["rule"] for finding in report["findings"]]
                    self.assertEqual(rules, [] if admitted else ["label/not-accessible"])
                    if admitted:
                        self.assertIn(label, json.dumps(report["objects"][0]["patch"]))
