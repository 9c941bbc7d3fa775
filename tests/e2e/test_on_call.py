"""why, audit, snapshot and check --live, and the ways in which they reach a cluster."""

import base64
import json
import os
import pty
import subprocess
from pathlib import Path

from tests.e2e.harness import USHER, ClusterTest, Json, Result, free_port, wait_until
from tests.e2e.queue_objects import job, kueue, kueue_config, local_queue, queue_chain, yunikorn_config, yunikorn_job


def owned_by(owner: Json) -> list[Json]:
    metadata = owner["metadata"]
    reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True}
    return [reference | {"name": metadata["name"], "uid": metadata["uid"]}]


class OnCall(ClusterTest):
    values = None
    narrow: Path  # the kubeconfig of a user who may read the Jobs and LocalQueues of ml, and the nodes

    @classmethod
    def prepare(cls) -> None:
        cluster = cls.cluster
        for name in ("web", "kueue-system", "yunikorn"):
            cluster.create_namespace(name)
        labels = {"rack": "0123", "spot": "yes", "blank": ""}
        metadata = {"name": "n", "labels": labels, "annotations": {"note": "hunter2"}}
        cluster.apply(
            [
                *queue_chain("training"),
                kueue_config({"multiKueue": {"origin": "hunter2"}}),
                yunikorn_config("vision"),
                {"apiVersion": "v1", "kind": "Node", "metadata": metadata},
                job("fine", "training"),
                job("large", "training", cpu=9),
                job("done", "training", cpu=9),
                job("lost", "training", namespace="web"),
            ]
        )
        large = cluster.get("job/large", "-n", "ml")
        child = {"name": "large-x7k2p", "namespace": "ml", "ownerReferences": owned_by(large)}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": child, "spec": large["spec"]["template"]["spec"]}
        workload = kueue("Workload", "job-large-1", {}, "ml")
        workload["metadata"]["ownerReferences"] = owned_by(large)
        cluster.apply([pod, workload])
        pending = {"type": "QuotaReserved", "status": "False", "reason": "Pending", "message": "no quota\x1b[2J"}
        path = "/apis/kueue.x-k8s.io/v1beta2/namespaces/ml/workloads/job-large-1/status"
        cluster.api.expect("PATCH", path, {"status": {"conditions": [pending]}})
        failed = [{"type": name, "status": "True"} for name in ("FailureTarget", "Failed")]
        status = {"status": {"startTime": "2024-01-01T00:00:00Z", "conditions": failed}}
        cluster.api.expect("PATCH", "/apis/batch/v1/namespaces/ml/jobs/done/status", status)

        for role, resources in (("role", "jobs.batch,localqueues.kueue.x-k8s.io"), ("clusterrole", "nodes")):
            cluster.kubectl("create", role, "narrow", "--verb=get,list", f"--resource={resources}", "-n", "ml")
            cluster.kubectl("create", f"{role}binding", "narrow", f"--{role}=narrow", "--user=narrow", "-n", "ml")
            cls.addClassCleanup(cluster.kubectl, "delete", f"{role},{role}binding", "narrow", "-n", "ml")
        cls.narrow = cluster.kubeconfig_for("narrow")
        may_list = ("auth", "can-i", "list", "nodes", "--as=narrow")
        wait_until(lambda: cluster.kubectl(*may_list, check=False).returncode == 0, "the role to take effect")

    def usher(self, status: int, *args: str | Path) -> Result:
        result = self.cluster.usher(*args, check=False)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def file(self, *objects: Json) -> Path:
        path = self.cluster.folder / "objects.yaml"
        path.write_text("\n---\n".join(map(json.dumps, objects)))
        return path

    def kubeconfig(self, user: Json, **cluster: str | None) -> Path:
        path = self.cluster.write_kubeconfig(user)
        config = json.loads(path.read_text())
        config["clusters"][0]["cluster"] |= {key.replace("_", "-"): value for key, value in cluster.items()}
        config["contexts"][0]["context"]["namespace"] = "ml"
        path.write_text(json.dumps(config))
        return path

    def test_why_gives_the_reason_beside_kueues(self) -> None:
        text = self.usher(1, "why", "job/large", "-n", "ml").stdout
        self.assertRegex(text, "^Job ml/large: stuck: .*9 cpu")
        self.assertIn("[queue/exceeds-quota]", text)
        self.assertRegex(text, r"Workload job-large-1, for \d+s: no quota\\x1b\[2J")

    def test_why_sees_no_reason(self) -> None:
        text = self.usher(0, "why", "job/fine", "-n", "ml").stdout
        self.assertIn("usher sees no reason", text)

    def test_why_takes_kubectls_spellings_and_follows_owners(self) -> None:
        for words in ("Job/large", "jobs.batch/large", "jobs.v1.batch large", "po/large-x7k2p", "workload/job-large-1"):
            with self.subTest(words):
                answer = json.loads(self.usher(1, "why", *words.split(), "-n", "ml", "--format=json").stdout)
                self.assertEqual((answer["kind"], answer["name"], answer["verdict"]), ("Job", "large", "deny"))
                self.assertEqual(answer["workloads"][0]["conditions"][0]["reason"], "Pending")

    def test_why_names_what_it_cannot_find(self) -> None:
        for words, message in {
            "job/absent": 'namespace "ml" has no Job named "absent"',
            "jobs.batch.volcano.sh/large": "has no Job named",
            "jbo/large": "write one of: job",
            "large": "write KIND/NAME",
            "job/..": 'the name ".."',
        }.items():
            with self.subTest(words):
                self.assertIn(message, self.usher(2, "why", words, "-n", "ml").stderr)

    def test_audit_skips_children_and_finished_work(self) -> None:
        report = json.loads(self.usher(1, "audit", "-A", "--format=json").stdout)
        self.assertEqual((report["judged"], report["denied"], report["unread"]), (3, 2, []))
        self.assertEqual([item["name"] for item in report["objects"]], ["large", "lost"])
        rules = [(row["rule"], row["namespace"], row["objects"]) for row in report["rules"]]
        self.assertEqual(rules, [("queue/exceeds-quota", "ml", 1), ("queue/unknown", "web", 1)])

    def test_audit_of_one_namespace(self) -> None:
        text = self.usher(1, "audit", "-n", "web").stdout
        self.assertIn("error: queue/unknown\n  namespace web: 1 workload\n    Job lost: ", text)
        self.assertIn("1 workload in namespace web: 1 would be refused, 0 warned", text)
        self.assertIn("0 workloads", self.usher(0, "audit").stdout)
        self.assertIn('no namespace "wbe"', self.usher(2, "audit", "-n", "wbe").stderr)

    def test_audit_names_what_it_may_not_list(self) -> None:
        result = self.usher(0, "audit", "-n", "ml", "--kubeconfig", self.narrow)
        self.assertIn("2 workloads in namespace ml: 0 would be refused", result.stdout)
        self.assertRegex(result.stdout, "not read.*clusterqueues.*pods")
        self.assertIn(", pods, ", result.stderr)
        self.assertIn("cannot list any kind", self.usher(2, "audit", "-A", "--kubeconfig", self.narrow).stderr)

    def test_progress_shows_only_on_a_terminal(self) -> None:
        self.assertEqual(self.usher(0, "snapshot").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run(
            [USHER, "snapshot"], stdout=subprocess.DEVNULL, stderr=terminal, env=self.cluster.env, check=True
        )
        self.assertIn(b"reading localqueues", os.read(screen, 4096))

    def test_a_snapshot_holds_what_rules_read_and_no_more(self) -> None:
        snapshot = self.cluster.folder / "snapshot.yaml"
        self.usher(0, "snapshot", "-o", snapshot)
        text = snapshot.read_text()
        for absent in ("hunter2", "managedFields", "resourceVersion", "last-applied"):
            self.assertNotIn(absent, text)
        selective = job("selective", "training")
        selective["spec"]["template"]["spec"]["nodeSelector"] = {"rack": "0123", "spot": "yes", "blank": ""}
        file = self.file(selective, job("large", "training", cpu=9), yunikorn_job("root.speech"))
        live = self.usher(1, "check", "--live", "--format=json", file).stdout
        self.assertEqual([item["verdict"] for item in json.loads(live)["objects"]], ["allow", "deny", "deny"])
        self.assertEqual(self.usher(1, "check", "--cluster", snapshot, "--format=json", file).stdout, live)

    def test_what_a_snapshot_could_not_read_stays_unknown(self) -> None:
        snapshot = self.cluster.folder / "narrow.yaml"
        self.assertIn(
            "without localqueues", self.usher(0, "snapshot", "-o", snapshot, "--kubeconfig", self.narrow).stderr
        )
        self.usher(0, "check", "--cluster", snapshot, self.file(job("fine", "training")))

    def test_check_live_counts_the_queues_in_the_files(self) -> None:
        self.usher(1, "check", "--live", self.file(job("new", "new")))
        self.usher(0, "check", "--live", self.file(job("new", "new"), local_queue("new", "training")))

    def test_the_contexts_namespace_is_the_default(self) -> None:
        manifest = job("placeless", "training")
        del manifest["metadata"]["namespace"]
        self.usher(1, "check", "--live", self.file(manifest))
        in_ml = self.kubeconfig({"token": self.cluster.token})
        self.usher(0, "check", "--live", "--kubeconfig", in_ml, self.file(manifest))
        self.usher(1, "check", "--kubeconfig", in_ml, "-n", "web", self.file(manifest))

    def test_each_kind_of_credential(self) -> None:
        pair = self.cluster.authority.issue("/CN=root/O=system:masters")

        def plugin(status: Json) -> Json:
            answer = json.dumps({"kind": "ExecCredential", "status": status})
            return {"exec": {"command": "printenv", "args": ["ANSWER"], "env": [{"name": "ANSWER", "value": answer}]}}

        for name, user in {
            "certificate": {
                "client-certificate-data": base64.b64encode(pair.cert.read_bytes()).decode(),
                "client-key-data": base64.b64encode(pair.key.read_bytes()).decode(),
            },
            "plugin with a token": plugin({"token": self.cluster.token}),
            "plugin with a certificate": plugin(
                {"clientCertificateData": pair.cert.read_text(), "clientKeyData": pair.key.read_text()}
            ),
        }.items():
            with self.subTest(name):
                self.assertIn(
                    "Job ml/fine", self.usher(0, "why", "job/fine", "--kubeconfig", self.kubeconfig(user)).stdout
                )

    def test_a_cluster_that_cannot_be_reached_or_trusted(self) -> None:
        user: Json = {"token": self.cluster.token}
        stranger = str(self.cluster.authority.issue("/CN=stranger").cert)
        kept = self.file(job("kept"))
        for message, kubeconfig in (
            ("Connection refused", self.kubeconfig(user, server=f"https://127.0.0.1:{free_port()}")),
            ("is not trusted", self.kubeconfig(user, certificate_authority=stranger)),
            ("hostname mismatch", self.kubeconfig(user, tls_server_name="other.example")),
            ("hostname mismatch", self.kubeconfig(user, server=f"https://localhost:{self.cluster.port}")),
            ("answered 401", self.kubeconfig({"token": "wrong"})),
        ):
            for command in ("why job/fine", "audit", f"snapshot -o {kept}", f"check --live {kept}"):
                with self.subTest(message, command=command):
                    self.assertIn(message, self.usher(2, *command.split(), "--kubeconfig", kubeconfig).stderr)
        self.assertEqual(json.loads(kept.read_text()), job("kept"))
