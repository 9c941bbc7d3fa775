"""Files that an earlier release wrote keep their meaning."""

import unittest

from tests.commands.manifests import report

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
