"""Small groups of pools, the nodes that each could make, and Jobs at the edge of what they would hold."""

import itertools
import random
from dataclasses import dataclass, field

from tests.differential.islands import GPU, TAINTS, ZONE, ZONES, one_of
from tests.e2e.harness import Json

CPUS, MEMORY, GPUS = (f"karpenter.k8s.aws/instance-{name}" for name in ("cpu", "memory", "gpu-count"))
SPOT = "karpenter.sh/capacity-type"
# The cloud has a machine for each combination of these.
CLOUD = {CPUS: ["4", "8", "16"], GPUS: ["0", "4", "8"], ZONE: list(ZONES), SPOT: ["spot", "on-demand"]}
TEAMS = ["a", "b"]
CAPACITY = "capacity.cluster-autoscaler.kubernetes.io/"


@dataclass
class Island:
    """Pools that share no node with another island's."""

    name: str
    # Each pool has one shape of node, and a most of them. Otherwise it has many shapes, and a Job has one pod.
    is_counted: bool
    objects: list[Json] = field(default_factory=list)
    described: list[Json] = field(default_factory=list)
    nodes_today: list[Json] = field(default_factory=list)
    nodes_to_come: list[Json] = field(default_factory=list)


def node(name: str, labels: dict[str, str], taints: list[Json], size: dict[str, str]) -> Json:
    size = size | {"pods": "110"}
    return {
        "metadata": {"name": name, "labels": labels | {"kubernetes.io/hostname": name}},
        "spec": {"taints": taints},
        "status": {"allocatable": size, "capacity": size, "conditions": [{"type": "Ready", "status": "True"}]},
    }


def restriction(key: str, values: list[str], chance: random.Random) -> Json:
    """One of the ways to say that a key has these of the cloud's values."""
    ways: list[Json] = [{"operator": "In", "values": values}]
    if key in (ZONE, SPOT):
        others = [value for value in CLOUD[key] if value not in values]
        ways.append({"operator": "NotIn", "values": others} if others else {"operator": "Exists"})
    elif values == CLOUD[key][: len(values)]:
        ways += [{"operator": "Lt", "values": [str(int(values[-1]) + 1)]}, {"operator": "Lte", "values": values[-1:]}]
    return {"key": key} | chance.choice(ways)


def add_node_pool(island: Island, name: str, labels: dict[str, str], taints: list[Json], chance: random.Random) -> None:
    choices = {
        key: sorted(chance.sample(values, 1 if island.is_counted else chance.choice([1, 1, 2])), key=values.index)
        for key, values in CLOUD.items()
    }
    requirements = [restriction(key, values, chance) for key, values in choices.items()]
    requirements.append({"key": MEMORY, "operator": "In", "values": [str(int(cpus) * 4096) for cpus in choices[CPUS]]})
    if "team" not in labels and not island.is_counted and chance.random() < 0.3:
        requirements.append({"key": "team", "operator": "Exists"})
        choices["team"] = TEAMS
    count = chance.randint(1, 3) if island.is_counted else 1
    template = {
        "metadata": {"labels": labels},
        "spec": {"nodeClassRef": {"group": "karpenter.k8s.aws"}, "requirements": requirements, "taints": taints},
    }
    spec = {"template": template} | ({"limits": {"nodes": count}} if island.is_counted else {})
    island.objects.append({"apiVersion": "karpenter.sh/v1", "kind": "NodePool", "metadata": {"name": name}, "spec": spec})
    for number, values in enumerate(list(itertools.product(*choices.values())) * count):
        own = dict(zip(choices, values))
        cpus = int(own[CPUS])
        size = {"cpu": f"{cpus * 1000 - 80}m", "memory": f"{cpus * 3900}Mi", GPU: own[GPUS]}
        made = node(f"{name}-{number}", labels | own | {"karpenter.sh/nodepool": name}, taints, size)
        (island.nodes_today if number == 0 and chance.random() < 0.2 else island.nodes_to_come).append(made)


def add_group(island: Island, name: str, labels: dict[str, str], taints: list[Json], chance: random.Random) -> None:
    """A MachineDeployment, or a pool of the policy."""
    labels = labels | {ZONE: chance.choice(ZONES)}
    cpus, gpus, count = chance.choice([4, 8, 16]), chance.choice([0, 4, 8]), chance.randint(1, 3)
    size = {"cpu": str(cpus), "memory": f"{cpus * 4}Gi"} | ({GPU: str(gpus)} if gpus else {})
    nodes = [node(f"{name}-{number}", labels | {"group": name}, taints, size) for number in range(count)]
    labels["group"] = name
    existing = chance.choice([0, 0, 0, 1])
    island.nodes_today += nodes[:existing]
    island.nodes_to_come += nodes[existing:]
    if chance.random() < 0.5:
        island.described.append({"name": name, "labels": labels, "taints": taints, "allocatable": size, "maxNodes": count})
        return
    annotations = {
        "cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size": "0",
        "cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size": str(count),
        CAPACITY + "cpu": size["cpu"],
        CAPACITY + "memory": size["memory"],
        CAPACITY + "labels": ",".join(map("=".join, labels.items())),
        CAPACITY + "taints": ",".join(f"{t['key']}={t.get('value', '')}:{t['effect']}" for t in taints),
    } | ({CAPACITY + "gpu-type": GPU, CAPACITY + "gpu-count": str(gpus)} if gpus else {})
    island.objects.append(
        {
            "apiVersion": "cluster.x-k8s.io/v1beta1",
            "kind": "MachineDeployment",
            "metadata": {"name": name, "namespace": "default", "annotations": annotations},
            "spec": {"replicas": existing},
        }
    )


def island_named(name: str, chance: random.Random) -> Island:
    island = Island(name, is_counted=chance.random() < 0.5)
    for number in range(chance.randint(1, 3)):
        labels = {"island": name} | one_of(chance, {}, {"team": "a"}, {"team": "b"})
        taints = chance.sample(TAINTS, chance.choice([0, 0, 1]))
        chance.choice([add_node_pool, add_group])(island, f"{name}-{number}", labels, taints, chance)
    return island


def job_on(island: Island, name: str, chance: random.Random) -> Json:
    def requirement() -> Json:
        key, values = chance.choice([(ZONE, list(ZONES)), (SPOT, CLOUD[SPOT]), ("team", TEAMS), ("agent", ["ready"])])
        operator = chance.choice(["In", "In", "NotIn", "Exists"] + ["DoesNotExist"] * (key in ("team", "agent")))
        return {"key": key, "operator": operator, "values": [chance.choice(values)] if "In" in operator else []}

    amounts = {"cpu": chance.choice(["1", "1", "3", "4", "7", "8", "15"])}
    amounts |= one_of(chance, {}, {}, {"memory": chance.choice(["8Gi", "16Gi", "28Gi", "64Gi"])})
    amounts |= one_of(chance, {}, {}, {GPU: chance.choice(["1", "4", "8"])})
    container: Json = {"name": "main", "image": "task:1", "resources": {"limits": amounts}}
    spec: Json = {"restartPolicy": "Never", "nodeSelector": {"island": island.name}, "containers": [container]}
    if chance.random() < 0.3:
        spec["nodeSelector"] |= one_of(chance, {"team": chance.choice(TEAMS)}, {ZONE: chance.choice(ZONES)})
    if chance.random() < 0.4:
        terms = [{"matchExpressions": [requirement() for _ in range(chance.randint(1, 2))]} for _ in range(chance.randint(1, 2))]
        spec["affinity"] = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}}
    if chance.random() < 0.5:
        spec["tolerations"] = [chance.choice([{"operator": "Exists"}, {"key": "dedicated", "operator": "Exists"}, *TAINTS])]
    if chance.random() < 0.15:
        container["ports"] = [{"containerPort": 80, "hostPort": 8080}]
    pods = chance.choice([1, 2, 3, 5]) if island.is_counted else 1
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    body = {"completionMode": "Indexed", "parallelism": pods, "completions": pods, "template": template}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": body}
