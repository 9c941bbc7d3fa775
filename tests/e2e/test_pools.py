"""Clusters whose nodes come from pools. No autoscaler runs: the tests make its objects, and its nodes."""

import json
from pathlib import Path

import yaml

from tests import differential
from tests.differential import pools
from tests.differential.islands import GPU
from tests.e2e.harness import ROOT, ClusterTest, Json, wait_until
from tests.e2e.queue_objects import config_map, dry_run, job

POOL_CRDS = Path(__file__).with_name("pool_crds")
GPU_TAINT = {"key": GPU, "effect": "NoSchedule"}
STATUS = "cluster-autoscaler-status"


class WithPools(ClusterTest):
    default_admission = True

    @classmethod
    def prepare(cls) -> None:
        cls.cluster.install_crds(POOL_CRDS)
        cls.addClassCleanup(cls.cluster.kubectl, "delete", "-f", POOL_CRDS)
        taints = [{"key": "CriticalAddonsOnly", "effect": "NoSchedule"}]
        labels = {"usher.internal/partition": "system"}
        cls.cluster.create_node(pools.node("system", labels, taints, {"cpu": "4", "memory": "16Gi"}))


def gpu_job(accelerator: str, tolerated: tuple[str, ...] = (GPU, "example.com/dedicated")) -> Json:
    manifest = job("train")
    spec = manifest["spec"]["template"]["spec"]
    spec["containers"][0]["resources"]["limits"] = {GPU: "8"}
    spec["nodeSelector"] = {"example.com/accelerator": accelerator}
    spec["tolerations"] = [{"key": key, "operator": "Exists"} for key in tolerated]
    return manifest


class FromZero(WithPools):
    @classmethod
    def prepare(cls) -> None:
        super().prepare()
        objects = yaml.safe_load_all((ROOT / "tests/data/cases/autoscale/karpenter.yaml").read_text())
        cls.cluster.apply([one for one in objects if one["kind"] == "NodePool"])

    def told(self, manifest: Json) -> str:
        result = dry_run(self.cluster, manifest)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def test_a_job_for_an_empty_pool_passes_and_an_impossible_one_is_told_why(self) -> None:
        self.assertEqual(self.told(gpu_job("h100")), "")
        self.assertRegex(self.told(gpu_job("h100", (GPU,))), 'NodePool "h100-train", has the taint example.com/dedicated')
        self.assertIn("example.com/accelerator=h100", self.told(gpu_job("h10")))
        self.cluster.kubectl("patch", "nodepool/l4-batch", "--type=merge", "-p", '{"spec": {"limits": {"cpu": 0}}}')
        wait_until(lambda: '"l4-batch", has a limit of 0' in self.told(gpu_job("l4")), "the change to the pool")

    def test_a_snapshot_holds_the_pools(self) -> None:
        snapshot, manifest = self.cluster.folder / "pools.yaml", self.cluster.folder / "job.json"
        self.cluster.usher("snapshot", "-o", snapshot)
        for accelerator, rules in (("h100", []), ("h10", ["label/no-such-node"])):
            manifest.write_text(json.dumps(gpu_job(accelerator)))
            report = self.cluster.usher("check", "--format=json", "--cluster", snapshot, manifest, check=False)
            self.assertEqual([finding["rule"] for finding in json.loads(report.stdout)["findings"]], rules)

    def test_an_empty_group_is_unknown_until_the_policy_describes_it(self) -> None:
        def report_group(ready: int) -> None:
            health = {"nodeCounts": {"registered": {"ready": ready}}, "maxSize": 4}
            status = yaml.safe_dump({"nodeGroups": [{"name": "eks-a100-0123abcd-4567", "health": health}]})
            self.cluster.apply(config_map("kube-system", STATUS, {"status": status}))

        def without_the_group() -> None:
            self.cluster.kubectl("delete", "configmap", STATUS, "-n", "kube-system")
            wait_until(lambda: self.told(gpu_job("b200")), "the group to be forgotten")

        report_group(ready=1)
        self.addCleanup(without_the_group)
        labels = {"usher.internal/partition": "a100", "example.com/accelerator": "a100"}
        self.cluster.create_node(pools.node("a100", labels, [GPU_TAINT], {"cpu": "96", GPU: "8"}))
        policy = self.cluster.folder / "policy.yaml"
        self.cluster.usher("snapshot", "--pools", "-o", policy)
        self.assertEqual([pool.get("maxNodes") for pool in yaml.safe_load(policy.read_text())["nodes"]["pools"]], [4, None])
        self.cluster.kubectl("delete", "node/a100")
        report_group(ready=0)

        wait_until(lambda: not self.told(gpu_job("b200")), "the group to be empty")
        self.assertIn("eks-a100-0123abcd-4567", self.cluster.usher("fit", "-n", "ml").stdout)
        findings = differential.findings_of(self.cluster, [gpu_job("a100"), gpu_job("b200")], f"--policy={policy}")
        self.assertEqual([len(found) for found in findings], [0, 1])

    def test_pods_show_whether_the_api_server_adds_a_devices_toleration(self) -> None:
        def submit_a_pod() -> None:
            spec = gpu_job("l4", ())["spec"]["template"]["spec"]
            dry_run(self.cluster, {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "namespace": "ml"}, "spec": spec})

        untolerant = gpu_job("h100", ("example.com/dedicated",))
        self.assertIn("nvidia.com/gpu:NoSchedule", self.told(untolerant))
        self.cluster.restart_api_server("--enable-admission-plugins=ExtendedResourceToleration")
        try:
            submit_a_pod()
            self.assertEqual(self.told(untolerant), "")
        finally:
            self.cluster.restart_api_server()
        submit_a_pod()
        wait_until(lambda: "nvidia.com/gpu:NoSchedule" in self.told(untolerant), "the warning")


class PoolsAgainstTheScheduler(WithPools):
    values = None

    def test_generated_pools_and_jobs(self) -> None:
        chance = differential.chance()
        trials = differential.trials(120)
        islands = [pools.island_named(f"island-{number}", chance) for number in range(max(40, trials // 8))]
        jobs = [pools.job_on(islands[number % len(islands)], f"job-{number}", chance) for number in range(trials)]
        self.cluster.apply([one for island in islands for one in island.objects])
        for island in islands:
            for node in island.nodes_today:
                self.cluster.create_node(node)
        policy = self.cluster.folder / "policy.yaml"
        policy.write_text(json.dumps({"nodes": {"pools": [one for island in islands for one in island.described],
                                                "extendedResourceToleration": False}}))
        findings = differential.findings_of(self.cluster, jobs, f"--policy={policy}")

        for island in islands:
            for node in island.nodes_to_come:
                self.cluster.create_node(node)
        self.cluster.start_scheduler()
        rounds = [jobs[first : first + len(islands)] for first in range(0, trials, len(islands))]
        bound = [count for some in rounds for count in differential.bound_pods(self.cluster, some)]
        results = [(manifest, count == manifest["spec"]["parallelism"], found) for manifest, count, found in zip(jobs, bound, findings)]
        faulted = [found[0]["message"] for _, is_bound, found in results if is_bound and found]
        unbound = [(manifest, found) for manifest, is_bound, found in results if not is_bound]
        missed = [json.dumps(manifest["spec"]) for manifest, found in unbound if not found]
        print(
            f"{trials} Jobs: {trials - len(unbound)} bound whole, {len(faulted)} faulted; {len(unbound)} not, {len(missed)} missed",
            *missed,
            sep="\n",
        )
        self.assertEqual(faulted, [])
        self.assertGreater(min(trials - len(unbound), len(unbound)), trials / 5)
        self.assertLessEqual(len(missed), len(unbound) * 0.03)
