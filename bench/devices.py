"""What device claims cost in a cluster of 5,000 nodes with 8 devices each."""

import json
from collections.abc import Iterator

from bench import growth, samples
from bench.load import Work, compare, response_to
from bench.setting import Setting
from bench.table import Row, Target
from bench.webhook import resident
from tests.differential.devices import GPU, OWN, ROOT, classes, pool, resource
from tests.e2e.harness import Json

NODES = 5_000


def gpu(node: int, number: int) -> Json:
    """With the attributes that a real driver publishes, one of which no other device has."""
    common = {"model": "X80", "architecture": "Example", "brand": "Example", "type": "gpu"}
    own = {"uuid": f"GPU-{node:08x}-0000-0000-0000-{number:012x}", "pciBusID": f"0000:{number}0:00.0", ROOT: f"pci0000:{number // 2}0"}
    attributes = {name: {"string": text} for name, text in (common | own).items()}
    versions = {name: {"version": "12.4.0"} for name in ("driverVersion", "runtimeVersion", "computeCapability")}
    return {"name": f"gpu-{number}", "attributes": attributes | versions, "capacity": {"memory": {"value": "80Gi"}}}


def template(name: str, count: int) -> Json:
    asked = {"deviceClassName": GPU, "count": count, "selectors": [{"cel": {"expression": f'{OWN}.model == "X80"'}}]}
    devices = {"requests": [{"name": "gpu", "exactly": asked}], "constraints": [{"matchAttribute": ROOT}]}
    made = resource("ResourceClaimTemplate", name, {"spec": {"devices": devices}})
    made["metadata"]["namespace"] = "ml"
    return made


def claiming(name: str) -> Json:
    review = samples.jobset()
    for pods in samples.pod_templates(review):
        pods["spec"]["resourceClaims"] = [{"name": "gpu", "resourceClaimTemplateName": name}]
    return review


def with_devices(nodes: int) -> list[Json]:
    slices = [
        one
        for node in range(nodes)
        for one in pool(f"node-{node}", GPU, {"nodeName": f"node-{node}"}, [[gpu(node, n) for n in range(8)]])
    ]
    return [*samples.cluster(nodes), *classes(), *slices, template("pair", 2), template("too-many", 3)]


def loading_slices(setting: Setting, count: int) -> growth.Use:
    cluster = setting.write(json.dumps({"apiVersion": "v1", "kind": "List", "items": with_devices(count)}).encode())
    return growth.checking(setting, json.dumps(template("too-many", 3)), 1, f"--cluster={cluster}")


def devices(setting: Setting) -> Iterator[Row]:
    policy = samples.policy()
    with setting.usher(policy, samples.cluster(NODES)) as plain, setting.usher(policy, with_devices(NODES)) as usher:
        assert "device/no-device" in str(response_to(Work(usher, claiming("too-many")))), "the devices are not read"
        assert not response_to(Work(usher, claiming("pair"))).get("warnings"), "the claim does not fit"
        grown = resident(usher) - resident(plain)
        without, with_claim = compare(setting, [Work(usher, samples.jobset()), Work(usher, claiming("pair"))])
    measured = f"{without.cpu_us:.1f} → {with_claim.cpu_us:.1f} µs"
    ratio = with_claim.cpu_us / without.cpu_us
    yield Row(f"allowed with a claim, {NODES:,} nodes of 8 devices", measured, ratio, Target(1.5, 1.25, "× without"))
    yield Row(f"memory for {8 * NODES:,} devices", f"{grown:.1f} MiB", grown, Target(16, 12, "MiB"))
    usual = NODES // 10
    yield growth.row("slices, loading the cluster", usual, loading_slices(setting, usual), loading_slices(setting, NODES))
