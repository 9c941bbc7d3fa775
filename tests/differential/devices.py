"""Islands of nodes with devices, and a workload with claims for each. The pods of two islands share nothing.

The API server drops a device's taints and a class's extended resource unless their feature gates are on.
"""

import random

from tests.e2e.harness import Json

ISLAND = "example.com/island"
GPU, NIC, FABRIC = "gpu.example.com", "nic.example.com", "fabric.example.com"
EXTENDED = "example.com/large-gpu"
ROOT = "resource.kubernetes.io/pcieRoot"
OWN = f'device.attributes["{GPU}"]'
MEMORY = f'device.capacity["{GPU}"].memory'
MODELS = {"X24": ("24Gi", "2.9.1"), "X40": ("40Gi", "2.10.0"), "X80": ("80Gi", "2.10.0")}
SELECTORS = [
    f'{OWN}.model == "X80"',
    f'{OWN}.model != "X24"',
    f'{OWN}.model in ["X24", "X40"]',
    f'{OWN}.model.startsWith("X")',
    f'{OWN}.model == "x80"',
    f'{OWN}.modle == "X80"',
    f"{OWN}.numa == 0",
    f"{OWN}.numa >= 1",
    f'{OWN}.numa == "0"',
    f"{OWN}.linked",
    f"has({OWN}.linked) && {OWN}.linked",
    f"{OWN}.?linked.orValue(true)",
    f'{OWN}.firmware.isGreaterThan(semver("2.9.5"))',
    f'{OWN}.firmware > "2.9.5"',
    f'{MEMORY}.compareTo(quantity("40G")) >= 0',
    f'{MEMORY}.isLessThan(quantity("80Gi"))',
    f'cel.bind(own, {OWN}, own.numa == 1 || own.model == "X40")',
    f'"{NIC}" in device.attributes || {OWN}.numa < 2',
]


def resource(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": "resource.k8s.io/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def classes() -> list[Json]:
    expressions = {driver: f'device.driver == "{driver}"' for driver in (GPU, NIC, FABRIC)}
    expressions |= {"large": f'device.driver == "{GPU}" && {OWN}.model == "X80"', "anything": "true"}
    backs = {"large": {"extendedResourceName": EXTENDED}}
    return [
        resource("DeviceClass", name, {"selectors": [{"cel": {"expression": expression}}]} | backs.get(name, {}))
        for name, expression in expressions.items()
    ]


def pool(name: str, driver: str, reach: Json, parts: list[list[Json]], generation: int = 2) -> list[Json]:
    about = {"name": name, "generation": generation, "resourceSliceCount": len(parts)}
    return [
        resource(
            "ResourceSlice",
            f"{name}-{driver}-{generation}-{number}",
            {"driver": driver, "pool": about, "devices": devices} | reach,
        )
        for number, devices in enumerate(parts)
    ]


def gpu(node: str, number: int, model: str, numa: int) -> Json:
    memory, firmware = MODELS[model]
    attributes = {
        "model": {"string": model},
        "firmware": {"version": firmware},
        "numa": {"int": numa},
        "uuid": {"string": f"GPU-{node}-{number}"},
        ROOT: {"string": f"pci0000:0{numa}"},
    } | ({"linked": {"bool": model == "X80"}} if model != "X24" else {})
    return {"name": f"gpu-{number}", "attributes": attributes, "capacity": {"memory": {"value": memory}}}


def slices_of(node: str, chance: random.Random) -> list[Json]:
    reach = {"nodeName": node}
    models = chance.sample(sorted(MODELS), chance.choice([1, 1, 1, 2]))
    count, per_numa = chance.choice([0, 2, 4, 4, 6, 6, 8]), chance.choice([2, 3])
    gpus = [gpu(node, number, chance.choice(models), number // per_numa) for number in range(count)]
    for one in gpus:
        if chance.random() < 0.1:
            one["taints"] = [{"key": "example.com/unwell", "effect": "NoSchedule"}]
    slices = pool(node, GPU, reach, [gpus[:1], gpus[1:]] if chance.random() < 0.2 else [gpus]) if gpus else []
    if gpus and chance.random() < 0.2:
        slices += pool(node, GPU, reach, [[gpu(node, number, "X80", 0) for number in range(6)]], generation=1)
    nics = [
        {"name": f"nic-{number}", "attributes": {ROOT: {"string": f"pci0000:0{chance.randrange(3)}"}}}
        for number in range(chance.choice([0, 1, 2, 2]))
    ]
    return slices + (pool(node, NIC, reach, [nics]) if nics else [])


def island(name: str, chance: random.Random) -> tuple[list[Json], list[Json]]:
    """Its nodes and its slices."""
    nodes, slices = [], []
    for number in range(chance.choice([1, 2, 2, 3])):
        taints = [{"key": "reserved", "effect": "NoSchedule"}] if chance.random() < 0.15 else []
        size = {"cpu": chance.choice(["2", "8", "8", "8"]), "pods": "10"}
        status = {"allocatable": size, "capacity": size, "conditions": [{"type": "Ready", "status": "True"}]}
        metadata = {"name": f"{name}-{number}", "labels": {ISLAND: name}}
        nodes.append({"metadata": metadata, "spec": {"taints": taints}, "status": status})
        slices += slices_of(f"{name}-{number}", chance)
    if chance.random() < 0.4:
        terms = [{"matchExpressions": [{"key": ISLAND, "operator": "In", "values": [name]}]}]
        channels = [{"name": f"channel-{number}"} for number in range(chance.choice([1, 2]))]
        slices += pool(name, FABRIC, {"nodeSelector": {"nodeSelectorTerms": terms}}, [channels])
    return nodes, slices


def alternative(chance: random.Random) -> Json:
    name = chance.choices([GPU, "large", NIC, FABRIC, "anything", "absent"], [45, 4, 5, 2, 3, 1])[0]
    asked: Json = {"deviceClassName": name}
    if chance.random() < 0.1:
        asked["allocationMode"] = "All"
    else:
        asked["count"] = chance.choice([1] * 9 + [2, 2, 2, 2, 3, 3, 4, 5, 7, 33] if name == GPU else [1, 1, 2])
    if name in (GPU, "anything") and chance.random() < 0.35:
        asked["selectors"] = [{"cel": {"expression": one}} for one in chance.sample(SELECTORS, chance.choice([1, 1, 2]))]
    if chance.random() < 0.2:
        asked["tolerations"] = [{"key": "example.com/unwell", "operator": "Exists"}]
    return asked


def claim(name: str, chance: random.Random) -> Json:
    requests: list[Json] = []
    for number in range(chance.choice([1, 1, 1, 1, 2, 2, 3])):
        alternatives = [alternative(chance) | {"name": f"choice-{choice}"} for choice in range(2)]
        asked: Json = {"firstAvailable": alternatives} if chance.random() < 0.25 else {"exactly": alternative(chance)}
        requests.append({"name": f"part-{number}"} | asked)
    constraints = []
    if chance.random() < 0.35:
        first = requests[0]["name"] + ("/choice-0" if "firstAvailable" in requests[0] else "")
        attribute = chance.choice([f"{GPU}/numa", f"{GPU}/numa", f"{GPU}/model", f"{GPU}/linked", ROOT, ROOT])
        constraints.append({"matchAttribute": attribute, "requests": chance.choice([[], [], [first]])})
    return resource("ResourceClaim", name, {"devices": {"requests": requests, "constraints": constraints}})


def pod_on(name: str, chance: random.Random) -> tuple[Json, list[Json]]:
    """The pod and its claims."""
    claims = [claim(f"{name}-{number}", chance) for number in range(chance.choice([1, 1, 1, 1, 2]))]
    limits = {"cpu": chance.choice("1114")} | ({EXTENDED: chance.choice("113")} if chance.random() < 0.05 else {})
    spec = {
        "nodeSelector": {ISLAND: name},
        "resourceClaims": [{"name": one["metadata"]["name"], "resourceClaimName": one["metadata"]["name"]} for one in claims],
        "containers": [{"name": "main", "image": "task:1", "resources": {"limits": limits}}],
    }
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}, claims


def gang_on(name: str, chance: random.Random) -> tuple[Json, list[Json]]:
    """A Job whose pods must run together, and the template of their claims or the one claim that they share."""
    asked: Json = {"deviceClassName": GPU, "count": chance.choice([1, 1, 2, 3])}
    constraints = [{"matchAttribute": ROOT}] if chance.random() < 0.3 else []
    wanted = {"devices": {"requests": [{"name": "gpu", "exactly": asked}], "constraints": constraints}}
    is_shared = chance.random() < 0.3
    source = resource("ResourceClaim", name, wanted) if is_shared else resource("ResourceClaimTemplate", name, {"spec": wanted})
    pods = {
        "restartPolicy": "Never",
        "nodeSelector": {ISLAND: name},
        "resourceClaims": [{"name": "gpu", "resourceClaimName" if is_shared else "resourceClaimTemplateName": name}],
        "containers": [{"name": "main", "image": "task:1", "resources": {"requests": {"cpu": "3" if is_shared else "1"}}}],
    }
    count = chance.choice([2, 2, 3, 4])
    spec = {"completionMode": "Indexed", "parallelism": count, "completions": count, "template": {"spec": pods}}
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": name}, "spec": spec}, [source]
