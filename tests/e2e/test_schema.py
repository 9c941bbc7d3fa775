"""The cluster's CRDs are the schema, in the webhook, under --live and in a snapshot."""

import json
import tempfile
from pathlib import Path

from tests.e2e.harness import ClusterTest, Json
from tests.e2e.harness.cluster import CRD_PATH
from tests.e2e.queue_objects import dry_run, wait_for_admission, wait_for_refusal

OPEN: Json = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def fields(**properties: Json) -> Json:
    return {"type": "object", "properties": properties}


def train_job(**trainer: object) -> Json:
    return {
        "apiVersion": "trainer.kubeflow.org/v1alpha1",
        "kind": "TrainJob",
        "metadata": {"name": "train", "namespace": "ml"},
        "spec": {"trainer": trainer},
    }


class OtherRelease(ClusterTest):
    """A release of Trainer in which numNodes is a string, and a field is one letter from a known one."""

    strange = train_job(numNodes="auto", commands=["train"])

    def define_trainer(self, trainer: Json) -> None:
        path = f"{CRD_PATH}/trainjobs.trainer.kubeflow.org"
        versions = self.cluster.api.expect("GET", path)["spec"]["versions"]
        self.addCleanup(self.cluster.api.expect, "PATCH", path, {"spec": {"versions": versions}})
        version = versions[0] | {"schema": {"openAPIV3Schema": fields(spec=fields(trainer=trainer))}}
        self.cluster.api.expect("PATCH", path, {"spec": {"versions": [version]}})

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.define_trainer(fields(numNodes={"type": "string"}, commands={"type": "array", "items": {"type": "string"}}))

    def errors(self, manifest: Json, *flags: str | Path) -> str:
        (self.folder / "job.json").write_text(json.dumps(manifest))
        result = self.cluster.usher("check", *flags, self.folder / "job.json", check=False)
        self.assertLess(result.returncode, 2, result.stderr)
        return result.stdout if result.returncode == 1 else ""

    def test_the_webhook_objects_only_where_the_crd_is_open(self) -> None:
        wait_for_admission(self.cluster, self.strange)
        self.assertEqual(dry_run(self.cluster, self.strange).stderr, "")
        self.define_trainer(OPEN)
        wait_for_refusal(self.cluster, self.strange, "structure/wrong-type")
        self.assertIn("structure/unknown-field", dry_run(self.cluster, self.strange).stderr)

    def test_commands_judge_by_the_crds(self) -> None:
        self.assertIn("structure/wrong-type", self.errors(self.strange))
        name = "paddlejobs.kubeflow.org"
        self.addCleanup(self.cluster.install_crds)
        self.cluster.kubectl("delete", "crd", name)
        snapshot = self.folder / "cluster.yaml"
        self.cluster.usher("snapshot", "-o", snapshot)
        paddle = {"apiVersion": "kubeflow.org/v1", "kind": "PaddleJob", "metadata": {"name": "p"}, "spec": {}}
        for flags in (["--live"], ["--cluster", str(snapshot)]):
            with self.subTest(flags[0]):
                self.assertEqual(self.errors(self.strange, *flags), "")
                self.assertIn("CRD has no field", self.errors(train_job(image="trainer"), *flags))
                newer = self.strange | {"apiVersion": "trainer.kubeflow.org/v2"}
                self.assertIn("as trainer.kubeflow.org/v1alpha1", self.errors(newer, *flags))
                self.assertIn(name, self.errors(paddle, *flags))
