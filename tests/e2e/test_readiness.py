"""The road from audit to enforce, and the chart's scheduled audit, with the real controllers and scheduler."""

import json
import re
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from tests.e2e.harness import CHART, USHER, ClusterTest, Json, run, wait_until
from tests.e2e.queue_objects import cluster_queue, job, queue_chain


def job_with(name: str, queue: str = "", **pod_spec: object) -> Json:
    manifest = job(name, queue)
    manifest["spec"]["template"]["spec"] |= pod_spec
    return manifest


def without_class(name: str) -> Json:
    return job_with(name, priorityClassName="urgent")


def without_queue(name: str) -> Json:
    """No Kueue runs here to hold it back, so usher is wrong about it."""
    return job_with(name, "absent")


def beside_nothing(name: str) -> Json:
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "absent"}}}
    return job_with(name, affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})


class Pushgateway(BaseHTTPRequestHandler):
    pushed: dict[str, str] = {}

    def do_PUT(self) -> None:
        self.pushed[self.path] = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_: object) -> None:
        pass


class Readiness(ClusterTest):
    values = {"mode": "audit"}
    default_admission = True

    @classmethod
    def prepare(cls) -> None:
        size = {"cpu": "64", "pods": "110"}
        metadata = {"name": "a", "labels": {"kubernetes.io/hostname": "a"}}
        cls.cluster.create_node({"metadata": metadata, "status": {"allocatable": size, "capacity": size}})
        cls.cluster.apply([*queue_chain("training"), cluster_queue("broken", 1, flavor="absent")])
        cls.cluster.start_controller_manager()
        cls.cluster.start_scheduler()

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cluster = cls.cluster
        cluster.apply(without_class("tried"), "--dry-run=server")
        cluster.apply([without_class("never"), without_class("deleted"), without_queue("ran"), beside_nothing("missed")])

        def bound_pod() -> Json | None:
            pods = cluster.api.expect("GET", "/api/v1/namespaces/ml/pods?labelSelector=job-name=ran")["items"]
            return next((pod for pod in pods if "nodeName" in pod["spec"]), None)

        name = wait_until(bound_pod, "the scheduler")["metadata"]["name"]
        cluster.api.expect("PATCH", f"/api/v1/namespaces/ml/pods/{name}/status", {"status": {"phase": "Running"}})
        cluster.apply(job("waits", cpu=64))

        def causes() -> dict[str, str]:
            report = json.loads(cluster.usher("audit", "-A", "--format=json", check=False).stdout)
            return {row["name"]: row["cause"] for row in report["stuck"]}

        expected = {"never": "refused", "deleted": "refused", "missed": "no-node", "waits": "busy-nodes"}
        wait_until(lambda: causes() == expected, "all causes")
        cluster.kubectl("delete", "job/deleted", "-n", "ml")

    def test_each_outcome_is_in_its_place_and_the_policy_lines_enforce_what_has_earned_it(self) -> None:
        log = self.cluster.folder / "usher.log"
        log.write_text(self.release.pod.process.log())
        done = self.cluster.usher("audit", "-A", "--readiness", "--log", log, "--format=json", check=False)
        report = json.loads(done.stdout)
        placed = {
            (row["rule"], row["namespace"], outcome, entry["name"], entry["logged"])
            for row in report["rules"]
            for outcome in ("neverStarted", "ranAnyway", "undecided", "gone", "refused")
            for entry in row[outcome]
        }
        self.assertEqual(
            placed,
            {
                ("pod/unknown-class", "ml", "neverStarted", "never", True),
                ("pod/unknown-class", "ml", "neverStarted", "deleted", True),
                ("queue/unknown", "ml", "ranAnyway", "ran", True),
            },
        )
        self.assertEqual([entry["name"] for entry in report["stuckWithoutFinding"]], ["missed"])
        self.assertEqual(done.returncode, 1)
        text = self.cluster.usher("audit", "-A", "--readiness", "--log", log, check=False).stdout
        self.assertTrue(text.endswith(report["policyLines"]), text)

        self.release.upgrade({"mode": "", "policy": report["policyLines"]})
        self.release.restart()
        refused = self.cluster.apply(without_class("next"), "--dry-run=server", check=False)
        self.assertEqual(refused.returncode, 1)
        self.assertIn("pod/unknown-class", refused.stderr)
        self.assertIn("queue/unknown", self.cluster.apply(without_queue("next"), "--dry-run=server").stderr)

    def run_scheduled_audit(self) -> None:
        """No kubelet runs here, so each container is run by hand, with the pod's account."""
        spec = self.release.stored("/apis/batch/v1", "cronjobs")["spec"]["jobTemplate"]["spec"]["template"]["spec"]
        account = self.cluster.service_account_kubeconfig("usher", spec["serviceAccountName"])
        env = self.cluster.env | {"KUBECONFIG": str(account)}
        wait_until(lambda: run("kubectl", "get", "nodes", env=env, check=False).returncode == 0, "the role")
        with tempfile.TemporaryDirectory() as folder:
            policy = self.cluster.get("configmap/usher-policy", "-n", "usher")["data"]["policy.yaml"]
            Path(folder, "policy.yaml").write_text(policy)
            for container in spec["initContainers"] + spec["containers"]:
                args = [re.sub("/results/|/etc/usher/policy/", f"{folder}/", word) for word in container["args"]]
                self.assertEqual(run(*container.get("command", [USHER]), *args, env=env).stderr, "")

    def test_a_scheduled_audit_publishes_reports_and_metrics(self) -> None:
        gateway = self.enterContext(HTTPServer(("127.0.0.1", 0), Pushgateway))
        threading.Thread(target=gateway.serve_forever, daemon=True).start()
        self.addCleanup(gateway.shutdown)
        self.release.upgrade({"audit": {"enabled": True, "pushgateway": f"http://127.0.0.1:{gateway.server_port}/"}})
        self.run_scheduled_audit()

        def results(*report: str) -> set[tuple[str, str]]:
            return {(each["policy"], each["resources"][0]["name"]) for each in self.cluster.get(*report)["results"]}

        self.assertEqual(
            results("policyreport/usher", "-n", "ml"),
            {("stuck", "never"), ("stuck", "missed"), ("pod/unknown-class", "never"), ("queue/unknown", "ran")},
        )
        self.assertEqual(results("clusterpolicyreport/usher"), {("config/missing-object", "broken")})

        metrics = Pushgateway.pushed["/metrics/job/usher-audit/namespace/usher/service/usher"]
        self.assertIn('usher_audit_stuck_workloads{cause="no-node",workload_namespace="ml"} 1\n', metrics)
        run("promtool", "check", "metrics", stdin=metrics)
        queries = (CHART / "files/alerts.yaml").read_text() + (CHART / "files/dashboard.json").read_text()
        for name in re.findall(r"usher_audit_\w+", queries):
            self.assertIn(f"# TYPE {name} gauge", metrics)

        self.cluster.kubectl("delete", "clusterqueue/broken")
        self.run_scheduled_audit()
        self.assertEqual(results("clusterpolicyreport/usher"), set())

        def may(account: str, *request: str) -> bool:
            user = f"--as=system:serviceaccount:usher:{account}"
            return self.cluster.kubectl("auth", "can-i", *request, "-n", "ml", user, check=False).returncode == 0

        self.assertTrue(may("usher-audit", "patch", "policyreports/usher"))
        self.assertFalse(may("usher-audit", "patch", "policyreports/theirs"))
        self.assertFalse(may("usher", "patch", "policyreports/usher"))
