"""What an autoscaler's pools add to an allowed review, and how the cost grows with their number."""

from collections.abc import Iterator

from bench import growth, samples
from bench.load import Work, compare, response_to
from bench.setting import Setting
from bench.table import Row, Target
from tests.e2e.harness import Json

POOLS = 200


def node_pool(number: int) -> Json:
    requirements = [
        {"key": "karpenter.sh/capacity-type", "operator": "In", "values": ["on-demand"]},
        {"key": "karpenter.k8s.aws/instance-gpu-count", "operator": "In", "values": ["4", "8"]},
        {"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["a", "b", "c"]},
    ]
    template = {
        "metadata": {"labels": samples.GPU_POOL | {samples.ACCELERATOR: f"model-{number}"}},
        "spec": {
            "nodeClassRef": {"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": "default"},
            "requirements": requirements,
            "taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}],
        },
    }
    spec = {"limits": {"nvidia.com/gpu": "1024"}, "template": template}
    return {"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": f"pool-{number:03}"}, "spec": spec}


def jobset_for(accelerator: str) -> Json:
    """Outside Kueue, whose topologies count only the nodes that exist."""
    review = samples.jobset()
    del review["request"]["object"]["metadata"]["labels"]["kueue.x-k8s.io/queue-name"]
    for template in samples.pod_templates(review):
        annotations = template["metadata"]["annotations"]
        template["metadata"]["annotations"] = {key: annotations[key] for key in annotations if "kueue" not in key}
        template["spec"].pop("affinity", None)
        template["spec"]["nodeSelector"] = {samples.ACCELERATOR: accelerator}
    return review


def pools(setting: Setting) -> Iterator[Row]:
    nodes = samples.cluster(5_000)
    with (
        setting.usher(samples.policy(), nodes) as without,
        setting.usher(samples.policy(), nodes + [node_pool(number) for number in range(POOLS)]) as beside,
    ):
        on_nodes, on_last_pool = jobset_for(samples.GPU_POOL[samples.ACCELERATOR]), jobset_for(f"model-{POOLS - 1}")
        works = [Work(without, samples.jobset()), Work(beside, samples.jobset())]
        works += [Work(without, on_nodes), Work(beside, on_last_pool)]
        for work in works:
            assert "warnings" not in (response := response_to(work)), response
        assert "warnings" in response_to(Work(without, on_last_pool))
        costs = [cost.cpu_us for cost in compare(setting, works)]
    for name, (before, after), target in (
        (f"{POOLS} pools beside 5,000 nodes, an allowed review", costs[:2], Target(1.1, 1.03, "× no pools")),
        ("a review that only the last, empty pool serves", costs[2:], Target(1.5, 1.1, "× on nodes")),
    ):
        yield Row(name, f"{before:.1f} → {after:.1f} µs", after / before, target)
    for name, accelerator in (("the last one serves", f"model-{POOLS - 1}"), ("none serves", "absent")):
        small, large = (
            growth.Case(jobset_for(accelerator), cluster=samples.cluster() + list(map(node_pool, range(first, POOLS))))
            for first in (POOLS - POOLS // 10, 0)
        )
        yield growth.row(f"pools, a review that {name}", POOLS // 10, *growth.serving(setting, small, large))
