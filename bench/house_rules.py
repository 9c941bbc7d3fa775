"""The row about house rules."""

import json
from collections.abc import Iterator

from bench import samples
from bench.load import Work, compare, response_to
from bench.setting import Setting
from bench.table import Row, Target
from tests.e2e.harness import USHER, Json, run

# Each is true of the sample JobSet.
EXPRESSIONS = [
    "workload.labels['team'] in ['vision', 'speech', 'language']",
    "workload.name.matches('^[a-z][-a-z0-9]{2,40}$')",
    "workload.queue != ''",
    "workload.requests['nvidia.com/gpu'].asInteger() <= 256 || 'large-runs' in user.groups",
    "workload.requests.memory.isLessThan(quantity('64Ti'))",
    "workload.podSets.map(p, p.count).sum() <= 100",
    "workload.annotations['example.com/approved-by'] != user.name",
    "namespaceObject.metadata.labels['pod-security.kubernetes.io/enforce'] != 'privileged'",
    "podSet.labels['app'] != ''",
    "!podSet.spec.?hostNetwork.orValue(false)",
    "!has(podSet.spec.nodeName)",
    "podSet.spec.?volumes.orValue([]).all(v, !has(v.hostPath))",
    "podSet.spec.?tolerations.orValue([]).all(t, has(t.key))",
    "podSet.requests.cpu.asInteger() <= 16 * podSet.requests['nvidia.com/gpu'].asInteger()",
    "!podSet.spec.?priorityClassName.orValue('').startsWith('system-')",
    "container.image.startsWith('registry.example.com/')",
    "container.image.matches(':[0-9]+([.][0-9]+)*$')",
    "has(container.resources.limits.memory)",
    "!container.?securityContext.?privileged.orValue(false)",
    "container.?env.orValue([]).all(e, !e.name.endsWith('_TOKEN') || has(e.valueFrom))",
]


def policy_with(expressions: list[str]) -> Json:
    rules = [{"id": f"rule-{n}", "expression": text, "message": f"rule {n}"} for n, text in enumerate(expressions)]
    return samples.policy() | {"houseRules": rules}


def admission_policies(count: int) -> list[Json]:
    """Each is bound, and accepts the sample JobSet's pods."""
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods"]}
    validation = {"expression": "object.spec.containers.all(c, c.image.startsWith('registry.example.com/'))"}
    objects: list[Json] = []
    for number in range(count):
        head = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": f"policy-{number}"}}
        policy = {"matchConstraints": {"resourceRules": [rule]}, "validations": [validation]}
        binding = {"policyName": f"policy-{number}", "validationActions": ["Deny"]}
        objects.append(head | {"kind": "ValidatingAdmissionPolicy", "spec": policy})
        objects.append(head | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding})
    return objects


def check_that_each_rule_runs(setting: Setting) -> None:
    """A rule whose result is unknown would be cheap and silent, and so would its opposite."""
    opposites = policy_with([f"!({text})" for text in EXPRESSIONS])
    cluster = {"apiVersion": "v1", "kind": "List", "items": samples.cluster(16)}
    policy_file, cluster_file, manifest = (
        setting.write(json.dumps(data).encode()) for data in (opposites, cluster, samples.jobset()["request"]["object"])
    )
    flags = [f"--policy={policy_file}", f"--cluster={cluster_file}", "--as=alice", "--as-group=ml", "--format=json"]
    findings = json.loads(run(USHER, "check", *flags, manifest, check=False).stdout)["findings"]
    assert {f"house/rule-{n}" for n in range(len(EXPRESSIONS))} <= {finding["rule"] for finding in findings}, findings


def house_rules(setting: Setting) -> Iterator[Row]:
    jobset, cluster = samples.jobset(), samples.cluster()
    check_that_each_rule_runs(setting)
    with setting.usher(samples.policy(), cluster) as plain, setting.usher(policy_with(EXPRESSIONS), cluster) as ruled:
        assert "warnings" not in (response := response_to(Work(ruled, jobset))), response
        without, with_rules = compare(setting, [Work(plain, jobset), Work(ruled, jobset)])
    measured = f"{with_rules.cpu_us:.1f} µs, and {without.cpu_us:.1f} µs without"
    work = "usher, JobSet allowed by twenty house rules"
    yield Row(work, measured, with_rules.cpu_us / without.cpu_us, Target(1.25, 1.1, "× no house rules"))
