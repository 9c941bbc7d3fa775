"""Small groups of varied nodes, and Jobs at the edge of what such a group holds."""

import random

from tests.e2e.harness import Json

GPU = "nvidia.com/gpu"
ZONE = "topology.kubernetes.io/zone"
ZONES = ("a", "b", "c")
TAINTS = [
    {"key": "dedicated", "value": team, "effect": effect}
    for team in ("ml", "web")
    for effect in ("NoSchedule", "NoExecute")
]
TAINTS += [{"key": GPU, "effect": "NoSchedule"}, {"key": "spot", "effect": "PreferNoSchedule"}]


def one_of(chance: random.Random, *choices: Json) -> Json:
    return chance.choice(choices)


def nodes_of(island: str, chance: random.Random) -> list[Json]:
    nodes = []
    for number in range(chance.randint(2, 5)):
        name = f"{island}-{number}"
        labels = {
            "island": island,
            "kubernetes.io/hostname": name,
            ZONE: chance.choice(ZONES),
            "age": str(chance.randint(1, 5)),
        }
        size = {"cpu": chance.choice(["3900m", "8", "16"]), "memory": chance.choice(["15Gi", "64Gi"]), "pods": "110"}
        size |= {"ephemeral-storage": "100Gi"} | one_of(chance, {}, {GPU: "4"}, {GPU: "8"})
        nodes.append(
            {
                "metadata": {"name": name, "labels": labels | one_of(chance, {}, {"disk": "ssd"}, {"disk": "hdd"})},
                "spec": {
                    "taints": chance.sample(TAINTS, chance.choice([0, 0, 1])),
                    "unschedulable": chance.random() < 0.1,
                },
                "status": {"allocatable": size, "capacity": size, "conditions": [{"type": "Ready", "status": "True"}]},
            }
        )
    return nodes


def resources(chance: random.Random, share: float = 1) -> Json:
    amounts = {"cpu": f"{int(chance.choice([1, 2, 3.9, 4, 8, 15]) * 1000 * share)}m"}
    amounts |= chance.choice([{}, {}, {"memory": chance.choice(["8Gi", "15Gi", "16G", "17G", "65Gi"])}])
    amounts |= chance.choice([{}] * 9 + [{"ephemeral-storage": chance.choice(["90Gi", "110Gi"])}])
    devices: Json = one_of(chance, {}, {}, {}, {GPU: chance.choice(["1", "4", "8", "9"])}) if share == 1 else {}
    return chance.choice([{"limits": amounts | devices}, {"requests": amounts, "limits": devices}])


def requirement(chance: random.Random) -> Json:
    key, operator, values = chance.choice(
        [
            (ZONE, chance.choice(["In", "NotIn"]), chance.sample(ZONES, chance.randint(1, 2))),
            ("disk", chance.choice(["Exists", "DoesNotExist"]), []),
            ("age", chance.choice(["Gt", "Lt"]), [str(chance.randint(1, 5))]),
        ]
    )
    return {"key": key, "operator": operator, "values": values}


def job_on(island: str, name: str, chance: random.Random) -> Json:
    def sometimes(share: float) -> bool:
        return chance.random() < share

    spec: Json = {"restartPolicy": "Never", "nodeSelector": {"island": island}}
    spec["containers"] = [{"name": "main", "image": "task:1", "resources": resources(chance)}]
    if sometimes(0.2):
        spec["containers"].append({"name": "log", "image": "task:1", "resources": resources(chance, 0.25)})
    spec["initContainers"] = [
        {"name": f"init-{number}", "image": "task:1", "resources": resources(chance, 0.5)}
        | chance.choice([{}, {"restartPolicy": "Always"}])
        for number in range(chance.choice([0, 0, 0, 1, 2]))
    ]
    if sometimes(0.2):
        spec["nodeSelector"]["disk"] = chance.choice(["ssd", "hdd"])
    if sometimes(0.3):
        terms = [
            {"matchExpressions": [requirement(chance) for _ in range(chance.randint(1, 2))]}
            for _ in range(chance.randint(1, 2))
        ]
        spec["affinity"] = {
            "nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        }
    if sometimes(0.4):
        spec["tolerations"] = [
            chance.choice([{"operator": "Exists"}, {"key": "dedicated", "operator": "Exists"}, *TAINTS])
        ]
    if sometimes(0.1):
        spec["runtimeClassName"] = "sandbox"
    if sometimes(0.1):
        zones = chance.sample(ZONES, chance.choice([1, 1, 2]))
        spec["volumes"] = [{"name": zone, "persistentVolumeClaim": {"claimName": f"in-{zone}"}} for zone in zones]
    if sometimes(0.1):
        spread = {
            "maxSkew": 1,
            "topologyKey": chance.choice([ZONE, "disk", "rack"]),
            "whenUnsatisfiable": "DoNotSchedule",
        }
        spec["topologySpreadConstraints"] = [spread | {"labelSelector": {"matchLabels": {"app": name}}}]
    template = {"metadata": {"labels": {"app": name}}, "spec": spec}
    body = {"parallelism": chance.choice([1, 1, 2, 3]), "template": template}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": body}
