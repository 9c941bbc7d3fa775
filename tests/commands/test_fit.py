"""`usher fit`, held against `usher check`."""

import json
import tempfile
import unittest

from tests.commands.manifests import Json, report, usher

SOURCES = ("--cluster=examples/cluster.yaml", "-n", "ml")
GPU = "nvidia.com/gpu"


def job(queue: str, pods: int, resources: dict[str, object], level: str = "") -> bytes:
    container = {"name": "main", "image": "trainer:1", "resources": {"limits": resources}}
    template = {
        "metadata": {"annotations": {"kueue.x-k8s.io/podset-required-topology": level} if level else {}},
        "spec": {"restartPolicy": "Never", "containers": [container], "tolerations": [{"operator": "Exists"}]},
    }
    metadata = {"name": "train", "labels": {"kueue.x-k8s.io/queue-name": queue}}
    spec = {"parallelism": pods, "completions": pods, "completionMode": "Indexed", "template": template}
    return json.dumps({"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": spec}).encode()


def fit(*args: str, stdin: bytes = b"") -> Json:
    return json.loads(usher("fit", "--format=json", *args, stdin=stdin).stdout)


def passes(manifest: bytes) -> bool:
    return not report(*SOURCES, "-", stdin=manifest)["findings"]


class Fit(unittest.TestCase):
    def test_each_number_is_the_last_that_check_passes(self) -> None:
        queues = [(queue["name"], flavor) for queue in fit(*SOURCES)["queues"] for flavor in queue["flavors"]]
        ((queue, flavor),) = [(name, flavor) for name, flavor in queues if GPU in flavor["largestPod"]]
        largest = int(flavor["largestPod"][GPU])
        self.assertEqual([passes(job(queue, 1, {GPU: count})) for count in (largest, largest + 1)], [True, False])
        self.assertGreater(len(flavor["levels"]), 1)
        for level in [{"level": ""} | flavor, *flavor["levels"]]:
            most = int(level["mostDevices"][GPU])
            self.assertEqual(
                [passes(job(queue, pods, {GPU: 1}, level["level"])) for pods in (most, most + 1)], [True, False]
            )

    def test_a_file_gets_an_answer_for_each_queue(self) -> None:
        (workload,) = fit(*SOURCES, "-", stdin=job("cpu", 2, {GPU: 4}))["workloads"]
        self.assertEqual({queue["starts"] for queue in workload["queues"]}, {True, False})
        for queue in workload["queues"]:
            self.assertEqual(queue["current"], queue["name"] == "cpu")
            self.assertEqual(queue["starts"], passes(job(queue["name"], 2, {GPU: 4})))
            self.assertEqual(queue["starts"], queue["reason"] is None)
            self.assertFalse(passes(job(queue["name"], queue["mostPods"] + 1, {GPU: 4})))
            self.assertEqual(
                queue["starts"], queue["mostPods"] > 0 and passes(job(queue["name"], queue["mostPods"], {GPU: 4}))
            )

    def test_the_exit_status_says_whether_any_queue_takes_it(self) -> None:
        self.assertEqual(
            [usher("fit", *SOURCES, "-", stdin=job("cpu", 1, {GPU: count})).returncode for count in (1, 999)], [0, 1]
        )
        self.assertIn(b"holds no workload", usher("fit", *SOURCES, "examples/policy.yaml").stderr)

    def test_kai_s_queues_go_by_their_names(self) -> None:
        specs = {"research": {}, "robotics": {"parentQueue": "research", "resources": {"gpu": {"limit": 4}}}}
        head = {"apiVersion": "scheduling.run.ai/v2", "kind": "Queue"}
        with tempfile.NamedTemporaryFile("w") as file:
            file.write(
                "\n---\n".join(json.dumps(head | {"metadata": {"name": n}, "spec": s}) for n, s in specs.items())
            )
            file.flush()
            (queue,) = fit(f"--cluster={file.name}")["queues"]
            self.assertEqual((queue["name"], queue["flavors"][0]["mostDevices"]), ("robotics", {GPU: "4"}))
            manifest = json.loads(job("", 1, {GPU: 1}))
            manifest["metadata"]["labels"] = {"kai.scheduler/queue": "robotic"}
            manifest["spec"]["template"]["spec"]["schedulerName"] = "kai-scheduler"
            (finding,) = report(f"--cluster={file.name}", "-", stdin=json.dumps(manifest).encode())["findings"]
            self.assertEqual(finding["remedies"][0]["patch"][0]["value"], "robotics")

    def test_only_the_queues_that_the_user_may_use_are_listed(self) -> None:
        def names(*user: str) -> set[str]:
            return {queue["name"] for queue in fit("--policy=examples/policy.yaml", *user)["queues"]}

        self.assertLess(names("--as=mallory"), names())
        self.assertNotIn("root.legacy.reports", names())

    def cluster_of(self, *objects: Json) -> str:
        file = self.enterContext(tempfile.NamedTemporaryFile("w", suffix=".json"))
        json.dump({"apiVersion": "v1", "kind": "List", "items": objects}, file)
        file.flush()
        return f"--cluster={file.name}"

    def test_pods_that_run_together_are_held_against_a_resource_quota(self) -> None:
        quota = {"apiVersion": "v1", "kind": "ResourceQuota", "metadata": {"name": "team", "namespace": "ml"}}
        cluster = self.cluster_of(quota | {"spec": {"hard": {"requests.cpu": 8}}})
        (workload,) = fit(*SOURCES, cluster, "-", stdin=job("cpu", 4, {"cpu": 4}))["workloads"]
        (current,) = [queue for queue in workload["queues"] if queue["current"]]
        self.assertEqual((current["starts"], current["rule"], current["mostPods"]), (False, "pod/quota", 2))

    def test_a_topology_flavor_beside_a_plain_one_has_room(self) -> None:
        head = {"apiVersion": "kueue.x-k8s.io/v1beta2", "metadata": {"name": "mixed", "namespace": "ml"}}
        flavors = [{"name": name, "resources": [{"name": "cpu", "nominalQuota": 40}]} for name in ("highmem", "gpu")]
        groups = [{"coveredResources": ["cpu"], "flavors": flavors}]
        cluster = self.cluster_of(
            head | {"kind": "LocalQueue", "spec": {"clusterQueue": "mixed"}},
            head | {"kind": "ClusterQueue", "spec": {"namespaceSelector": {}, "resourceGroups": groups}},
        )
        (mixed,) = [queue for queue in fit(*SOURCES, cluster)["queues"] if queue["name"] == "mixed"]
        self.assertEqual([flavor["largestPod"]["cpu"] for flavor in mixed["flavors"]], ["40", "40"])

    def test_a_queue_that_is_not_known_is_no_yes(self) -> None:
        arguments = ("--policy=examples/policy.yaml", "-n", "ml", "-")
        (workload,) = fit(*arguments, stdin=job("cpu", 1, {"cpu": 1}))["workloads"]
        self.assertNotIn(True, [queue["starts"] for queue in workload["queues"]])
        self.assertEqual(usher("fit", *arguments, stdin=job("cpu", 1, {"cpu": 1})).returncode, 2)
