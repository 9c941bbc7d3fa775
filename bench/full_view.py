"""The view of the `cpu` rows: the sample cluster, with pools, device slices, CRDs and five admission policies."""

from bench import samples
from bench.command_line import as_manifest
from bench.definitions import jobset_definition
from bench.devices import claiming, with_devices
from bench.load import Work, response_to
from bench.pools import jobset_for, node_pool
from bench.setting import Endpoint, Setting
from tests.commands.serving import encode
from tests.e2e.harness import USHER, Json, run

POOLS = 20
CONTAINERS = "object.spec.containers"
# By the policy's name. Each is true of the sample JobSet's pods.
POD_POLICIES = {
    "registry": f"{CONTAINERS}.all(c, c.image.startsWith('registry.example.com/'))",
    "cpu-cap": f"{CONTAINERS}.all(c, quantity(c.resources.limits.cpu).isLessThan(quantity('100')))",
    "unprivileged": f"{CONTAINERS}.all(c, !c.?securityContext.?privileged.orValue(false))",
    "no-host-path": "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath))",
    "app-label": "has(object.metadata.labels) && 'app' in object.metadata.labels",
}


def admission_policy(name: str, expression: str) -> list[Json]:
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    validation = {"expression": expression, "message": f"breaks {name}"}
    specs: dict[str, Json] = {
        "ValidatingAdmissionPolicy": {"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]},
        "ValidatingAdmissionPolicyBinding": {"policyName": name, "validationActions": ["Deny"]},
    }
    head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": name}}
    return [head | {"kind": kind, "spec": spec} for kind, spec in specs.items()]


def cluster(nodes: int) -> list[Json]:
    return [
        *with_devices(nodes),
        *map(node_pool, range(POOLS)),
        jobset_definition(),
        *(one for name, expression in POD_POLICIES.items() for one in admission_policy(name, expression)),
    ]


def check_that_all_is_read(setting: Setting, usher: Endpoint) -> None:
    """Each part of the view has to change some answer, or a row would claim work that is not done."""
    assert "warnings" not in (response := response_to(Work(usher, jobset_for(f"model-{POOLS - 1}")))), response
    assert "device/no-device" in str(response := response_to(Work(usher, claiming("too-many")))), response

    review = samples.jobset()
    review["request"]["object"]["spec"]["suspend"] = True
    definition, manifest = (setting.write(encode(one)) for one in (jobset_definition(), as_manifest(review)))
    text = run(USHER, "check", f"--cluster={definition}", manifest, check=False).stdout
    assert "structure/unknown-field" in text, f"the CRD is not read: {text}"

    # What is written gets an error, which would hide the warnings of what is left out.
    written, left_out = samples.jobset(), samples.jobset()
    spec = samples.pod_templates(written)[0]["spec"]
    spec["volumes"].append({"name": "host", "hostPath": {"path": "/"}})
    spec["containers"][0] |= {"image": "example.org/trainer:1", "securityContext": {"privileged": True}}
    spec["containers"][0]["resources"]["limits"]["cpu"] = "128"
    del samples.pod_templates(left_out)[0]["metadata"]["labels"]["app"]
    text = str([response_to(Work(usher, written, allowed=False)), response_to(Work(usher, left_out))])
    assert all(f"breaks {name}" in text for name in POD_POLICIES), text
