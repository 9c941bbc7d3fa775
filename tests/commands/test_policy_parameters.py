"""The parameters of admission policies, in --cluster files and among the files being checked."""

import json
import tempfile
import unittest
from pathlib import Path

from tests.commands.manifests import Json, report

POLICY = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: cap}
spec:
  paramKind: {apiVersion: example.com/v1, kind: Cap}
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  validations: [{expression: "object.spec.activeDeadlineSeconds <= params.spec.seconds"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: cap}
spec: {policyName: cap, validationActions: [Deny], paramRef: {selector: {matchLabels: {use: "yes"}}}}
"""
JOB = """
apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: ml}
spec: {template: {spec: {activeDeadlineSeconds: 60, restartPolicy: Never, containers: [{name: a, image: a}]}}}
"""


def cap(seconds: int, use: str = "yes", **metadata: str) -> Json:
    head = {"apiVersion": "example.com/v1", "kind": "Cap"}
    return head | {"metadata": {"name": "a", "labels": {"use": use}, **metadata}, "spec": {"seconds": seconds}}


class PolicyParameters(unittest.TestCase):
    def rules_found(self, in_cluster: Json, beside_job: Json = None) -> list[str]:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "cap.json").write_text(json.dumps(in_cluster))
            (folder / "policy.yaml").write_text(POLICY)
            (folder / "job.yaml").write_text(JOB + (f"---\n{json.dumps(beside_job)}\n" if beside_job else ""))
            found = report("--cluster=cap.json", "--cluster=policy.yaml", "job.yaml", cwd=folder)
        return [finding["rule"] for finding in found["findings"]]

    def test_one_of_any_kind_may_come_before_its_policy(self) -> None:
        self.assertEqual(self.rules_found(cap(30)), ["house/pod-policy"])
        self.assertEqual(self.rules_found(cap(30, namespace="ml")), ["house/pod-policy"])
        self.assertEqual(self.rules_found(cap(60)), [])

    def test_one_that_the_binding_does_not_choose_is_ignored(self) -> None:
        self.assertEqual(self.rules_found(cap(30, use="no")), [])
        self.assertEqual(self.rules_found(cap(30, namespace="web")), [])

    def test_one_among_the_files_replaces_the_clusters(self) -> None:
        self.assertEqual(self.rules_found(cap(30), cap(60)), [])
        self.assertEqual(self.rules_found(cap(60), cap(30)), ["house/pod-policy"])
