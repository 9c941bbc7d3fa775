"""Device claims, against the real kube-scheduler and through the chart.

USHER_GATES=DRADeviceTaints=true,DRAExtendedResource=true gives the generated claims those feature gates.
"""

import json
import os
from collections import Counter

from tests import differential
from tests.differential import devices
from tests.differential.devices import GPU, resource
from tests.e2e.harness import ClusterTest, Json, wait_until

GROUP = "/apis/resource.k8s.io/v1"
PATHS = {
    "DeviceClass": f"{GROUP}/deviceclasses",
    "ResourceSlice": f"{GROUP}/resourceslices",
    "ResourceClaim": f"{GROUP}/namespaces/ml/resourceclaims",
    "ResourceClaimTemplate": f"{GROUP}/namespaces/ml/resourceclaimtemplates",
    "Job": "/apis/batch/v1/namespaces/ml/jobs",
    "Pod": "/api/v1/namespaces/ml/pods",
}


class DeviceTest(ClusterTest):
    @classmethod
    def create(cls, objects: list[Json]) -> None:
        for one in objects:
            cls.cluster.api.expect("POST", PATHS[one["kind"]], one)

    def bound_pods(self, count: int) -> Counter[str]:
        """How many each workload has, once the scheduler has looked at `count` pods."""

        def judged_pods() -> list[Json]:
            pods: list[Json] = self.cluster.api.expect("GET", PATHS["Pod"])["items"]
            return pods if sum(1 for pod in pods if pod["status"].get("conditions")) == count else []

        bound = [pod["metadata"] for pod in wait_until(judged_pods, "the scheduler", 60 + count / 2) if "nodeName" in pod["spec"]]
        return Counter(one.get("labels", {}).get("job-name", one["name"]) for one in bound)


class AgainstTheAllocator(DeviceTest):
    values = None

    def test_generated_claims(self) -> None:
        gates = [f"--feature-gates={os.environ['USHER_GATES']}"] if "USHER_GATES" in os.environ else []
        if gates:
            # With device taints, the scheduler does not start until it can list DeviceTaintRules.
            self.cluster.restart_api_server(*gates, "--runtime-config=resource.k8s.io/v1alpha3=true")
            self.addCleanup(self.cluster.restart_api_server)
        chance = differential.chance()
        self.create(devices.classes())
        workloads, inputs = [], {}
        for number in range(differential.trials(90)):
            name = f"island-{number}"
            nodes, slices = devices.island(name, chance)
            for node in nodes:
                self.cluster.create_node(node)
            workload, claims = (devices.pod_on if number % 6 else devices.gang_on)(name, chance)
            self.create([*slices, *claims, workload])
            workloads.append(workload)
            inputs[name] = json.dumps([workload, claims, nodes, slices])
        sizes = [workload["spec"].get("parallelism", 1) for workload in workloads]
        self.cluster.start_controller_manager("resourceclaim-controller")
        self.cluster.start_scheduler(*gates)
        bound = self.bound_pods(sum(sizes))

        outcomes: Counter[tuple[str, bool, bool]] = Counter()
        faulted = []
        for workload, size, findings in zip(workloads, sizes, differential.findings_of(self.cluster, workloads)):
            name = workload["metadata"]["name"]
            is_bound = bound[name] == size
            outcomes[workload["kind"], is_bound, bool(findings)] += 1
            if is_bound and findings:
                faulted.append((findings, inputs[name]))
            elif not is_bound and not findings:
                print("missed:", inputs[name])
        for kind in ("Pod", "Job"):
            print(
                f"{kind}s bound: {outcomes[kind, True, False]} without a finding, {outcomes[kind, True, True]} with one;",
                f"not bound: {outcomes[kind, False, True]} with a finding, {outcomes[kind, False, False]} without",
            )
        self.assertEqual(faulted, [])
        found, missed = outcomes["Pod", False, True], outcomes["Pod", False, False]
        self.assertGreater(min(outcomes["Pod", True, False], found), len(workloads) / 6)
        self.assertLessEqual(missed, 0.03 * (found + missed))
        # A gang's pods may still be on their way, or the scheduler may have packed them badly, so some are missed.
        self.assertGreater(outcomes["Job", False, True], 0)


def for_gpus(count: int) -> Json:
    return {"devices": {"requests": [{"name": "gpu", "exactly": {"deviceClassName": GPU, "count": count}}]}}


def pod_with(name: str, **claim: str) -> Json:
    spec = {"resourceClaims": [{"name": "gpu"} | claim], "containers": [{"name": "main", "image": "task:1"}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "namespace": "ml"}, "spec": spec}


class ThroughTheChart(DeviceTest):
    @classmethod
    def prepare(cls) -> None:
        size = {"cpu": "8", "pods": "10"}
        cls.cluster.create_node({"metadata": {"name": "a"}, "status": {"allocatable": size, "capacity": size}})
        gpus = [devices.gpu("a", number, "X80", 0) for number in range(2)]
        cls.create([*devices.classes(), *devices.pool("a", GPU, {"nodeName": "a"}, [gpus])])

    def test_a_template_is_judged_as_it_is_applied_and_again_with_its_pods(self) -> None:
        applied = self.cluster.apply(resource("ResourceClaimTemplate", "three", {"spec": for_gpus(3)}), "-n", "ml")
        self.assertIn("no node has more than 2", applied.stderr)
        pod = pod_with("train", resourceClaimTemplateName="three")
        wait_until(
            lambda: "device/no-device" in self.cluster.apply(pod, "--dry-run=server").stderr, "the template to be seen"
        )

    def test_a_snapshot_holds_the_devices(self) -> None:
        snapshot, claim = self.cluster.folder / "snapshot.yaml", self.cluster.folder / "claim.json"
        self.cluster.usher("snapshot", "-o", snapshot)
        claim.write_text(json.dumps(resource("ResourceClaim", "three", for_gpus(3))))
        self.assertIn("no node has more than 2", self.cluster.usher("check", "--cluster", snapshot, claim).stdout)

    def test_why_tells_busy_devices_from_those_that_do_not_exist(self) -> None:
        counts = {"first": 2, "second": 2, "too-many": 3}
        self.create([resource("ResourceClaim", name, for_gpus(count)) for name, count in counts.items()])
        self.create([pod_with(name, resourceClaimName=name) for name in counts])
        self.cluster.start_scheduler()
        (waiting,) = {"first", "second"} - set(self.bound_pods(3))
        self.assertIn("its turn for devices", self.cluster.usher("why", f"pod/{waiting}", "-n", "ml", check=False).stdout)
        stuck = self.cluster.usher("why", "pod/too-many", "-n", "ml", check=False).stdout
        self.assertIn("no node has more than 2", stuck)
        self.assertNotIn("its turn", stuck)
