"""Files that an earlier release wrote keep their meaning."""

import shutil
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import ROOT, report, usher

# `usher snapshot` wrote it at commit 4a8a697, from a cluster that held examples/cluster.yaml. Never change it.
FIRST_SNAPSHOT = "--cluster=tests/data/snapshots/first-format.yaml"

NAMES_LATER_COLLECTIONS = b"""
apiVersion: batch/v1
kind: Job
metadata:
  name: train
  namespace: ml
  labels: {kueue.x-k8s.io/queue-name: cpu, kueue.x-k8s.io/priority-class: absent}
spec:
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: absent
      priorityClassName: absent
      runtimeClassName: absent
      containers: [{name: main, image: "trainer:1", resources: {requests: {cpu: CPU}}}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: absent}}]
"""


class FirstSnapshot(unittest.TestCase):
    def rules(self, text: bytes) -> list[str]:
        return [finding["rule"] for finding in report(FIRST_SNAPSHOT, "-", stdin=text)["findings"]]

    def test_the_collections_that_came_later_are_unknown(self) -> None:
        self.assertEqual(self.rules(NAMES_LATER_COLLECTIONS.replace(b"CPU", b"1")), [])

    def test_its_verdicts_stay(self) -> None:
        self.assertEqual(self.rules(NAMES_LATER_COLLECTIONS.replace(b"CPU", b"65")), ["queue/exceeds-quota"])
        self.assertEqual(report(FIRST_SNAPSHOT, "examples/allowed.yaml")["findings"], [])
        rules = [finding["rule"] for finding in report(FIRST_SNAPSHOT, "examples/denied-topology.yaml")["findings"]]
        self.assertEqual(sorted(rules), ["topology/slice", "topology/unknown-level"])


class SecondRelease(unittest.TestCase):
    FOLDER = ROOT / "tests/data/releases/0.2"

    def rules(self, text: bytes, *flags: str) -> set[str]:
        """Leaves out a true warning: the snapshot has a claim, and no StorageClass for it."""
        findings = report(*flags, "-", stdin=text)["findings"]
        return {finding["rule"] for finding in findings if 'claim "data" cannot bind' not in finding["message"]}

    def test_its_snapshot_knows_the_collections_that_it_read(self) -> None:
        snapshot = f"--cluster={self.FOLDER}/snapshot.yaml"
        present = NAMES_LATER_COLLECTIONS.replace(b"CPU", b"1")
        for name in (b"urgent", b"trainer", b"high", b"sandbox", b"data"):
            present = present.replace(b"absent", name, 1)
        self.assertEqual(self.rules(present, snapshot), set())
        for right, wrong, rule in [
            (b"urgent", b"absent", "queue/unknown-priority"),
            (b"Name: trainer", b"Name: absent", "pod/missing-object"),
            (b"high", b"absent", "pod/unknown-class"),
            (b"sandbox", b"absent", "pod/unknown-class"),
            (b"claimName: data", b"claimName: absent", "pod/missing-object"),
            (b"cpu: 1", b"cpu: 1m", "pod/limit-range"),
            (b"cpu: 1", b"cpu: 1, memory: 5Ti", "pod/quota"),
            (b"cpu: 1", b"cpu: 65", "queue/exceeds-quota"),
        ]:
            with self.subTest(wrong):
                self.assertIn(rule, self.rules(present.replace(right, wrong), snapshot))

    def test_its_policy_places_as_it_did(self) -> None:
        for user, groups, outcome in [
            ("mallory", "", b"queue/forbidden"),
            ("ann", "guests speech", b"root.teams.speech"),
            ("ann", "guests", b"root.shared"),
            ("bob", "", b"root.users.bob"),
        ]:
            flags = [f"--policy={self.FOLDER}/policy.yaml", f"--as={user}"]
            flags += [f"--as-group={name}" for name in groups.split()]
            job = NAMES_LATER_COLLECTIONS.replace(b"CPU", b"1")
            with self.subTest(user=user, groups=groups):
                self.assertIn(outcome, usher("check", "--format=json", *flags, "-", stdin=job).stdout)

    def test_each_key_of_its_settings_takes_effect(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory())) / "repository"
        shutil.copytree(self.FOLDER, folder)
        job = NAMES_LATER_COLLECTIONS.replace(b"CPU", b"1").replace(b"  namespace: ml\n", b"")
        job = job.replace(b"labels: {", b"labels: {kueue.x-k8s.io/max-exec-time-second: a, ")
        (folder / "vendor").mkdir()
        for name in ("job.yaml", "vendor/job.yaml", "job.generated.yaml"):
            (folder / name).write_bytes(job)
        findings = report(".", cwd=folder)["findings"]
        found = {(finding["rule"], finding["severity"]) for finding in findings if "job" in finding["file"]}
        # Only the snapshot knows the accounts, only in the namespace ml, and only the policy makes this an error.
        self.assertIn(("pod/missing-object", "error"), found)
        self.assertNotIn("structure/misspelt", dict(found))
        self.assertEqual({Path(finding["file"]) for finding in findings if "job" in finding["file"]}, {Path("job.yaml")})
        self.assertIn("structure/misspelt", str(report("--isolated", "job.yaml", cwd=folder)))
