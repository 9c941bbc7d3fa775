"""A usual size against ten times that, in each dimension. A search that went quadratic would show as 100."""

import copy
import json
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import yaml

from bench import house_rules, samples
from bench.command_line import as_manifest, timed
from bench.load import Work, compare
from bench.setting import Setting
from bench.table import Row, Target
from bench.webhook import resident
from tests.e2e.harness import USHER, Json

LINEAR = Target(15, 11, "× usual")


@dataclass(frozen=True)
class Case:
    review: Json = field(default_factory=samples.jobset)
    policy: Json = field(default_factory=samples.policy)
    cluster: list[Json] = field(default_factory=samples.cluster)


@dataclass(frozen=True)
class Use:
    seconds: float
    mib: float


def with_pod_sets(count: int) -> Case:
    review = samples.jobset()
    spec = review["request"]["object"]["spec"]
    spec["replicatedJobs"] = [spec["replicatedJobs"][0] | {"name": f"role-{number}"} for number in range(count)]
    for policy in ("successPolicy", "failurePolicy"):
        spec.pop(policy, None)
    return Case(review)


def with_annotations(count: int) -> Case:
    review = samples.jobset()
    for template in samples.pod_templates(review):
        template["metadata"]["annotations"] |= {f"example.com/note-{number}": "text" for number in range(count)}
    return Case(review)


def with_annotated_pod_sets(count: int) -> Case:
    """The object's own annotations grow with the pod sets."""
    case = with_pod_sets(count)
    for template in samples.pod_templates(case.review):
        for container in template["spec"]["containers"]:
            for amounts in container["resources"].values():
                amounts["memory"] = "1Gi"
    case.review["request"]["object"]["metadata"]["annotations"] |= {f"example.com/n{n}": "a" for n in range(20 * count)}
    return case


def with_sidecars(count: int) -> Case:
    review = samples.jobset()
    amounts = {"cpu": "1m", "memory": "1Mi"}
    sidecar = {"image": "proxy:1", "restartPolicy": "Always", "resources": {"requests": amounts, "limits": amounts}}
    samples.pod_templates(review)[0]["spec"]["initContainers"] = [sidecar | {"name": f"c{n}"} for n in range(count)]
    return Case(review)


def with_volumes(count: int) -> Case:
    """Each is a claim, and is mounted."""
    review = samples.jobset()
    spec = samples.pod_templates(review)[0]["spec"]
    spec["volumes"] += [spec["volumes"][-1] | {"name": f"v{n}"} for n in range(count)]
    spec["containers"][0]["volumeMounts"] += [{"name": f"v{n}", "mountPath": f"/v{n}"} for n in range(count)]
    return Case(review)


def with_ports(count: int) -> Case:
    review = samples.jobset()
    container = samples.pod_templates(review)[1]["spec"]["containers"][0]
    container["ports"] = [{"name": f"p{n}", "containerPort": 1 + n} for n in range(count)]
    container["env"] += [{"name": f"V{n}", "value": "a"} for n in range(count)]
    return Case(review)


def with_workflow_steps(count: int) -> Case:
    """An Argo Workflow. Each step has a template of its own, and takes its nodes from the DAG that calls it."""
    review = samples.jobset()
    container = {"image": "step:1", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}}}
    steps = [{"name": f"step-{number}", "container": container} for number in range(count)]
    dag = {
        "name": "all",
        "nodeSelector": samples.GPU_POOL,
        "tolerations": [{"key": "nvidia.com/gpu", "operator": "Exists"}],
        "dag": {"tasks": [{"name": step["name"], "template": step["name"]} for step in steps]},
    }
    review["request"]["kind"] = {"group": "argoproj.io", "version": "v1alpha1", "kind": "Workflow"}
    review["request"]["object"] = {
        "apiVersion": "argoproj.io/v1alpha1",
        "kind": "Workflow",
        "metadata": {"name": "steps", "namespace": "ml"},
        "spec": {"entrypoint": "all", "templates": [dag, *steps]},
    }
    return Case(review)


def with_affinity_terms(count: int) -> Case:
    """Only the last one suits any node."""
    review = samples.jobset()
    affinity = samples.pod_templates(review)[0]["spec"]["affinity"]["nodeAffinity"]
    terms = affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    for number in range(count - 1):
        terms.insert(0, copy.deepcopy(terms[-1]))
        terms[0]["matchExpressions"][0]["values"] = [f"absent-{number}"]
    return Case(review)


def with_house_rules(count: int) -> Case:
    return Case(policy=house_rules.policy_with(house_rules.EXPRESSIONS * (count // len(house_rules.EXPRESSIONS))))


def with_admission_policies(count: int) -> Case:
    return Case(cluster=samples.cluster() + house_rules.admission_policies(count))


def definitions(count: int, fields: int = 20) -> list[Json]:
    """The JobSet's CRD and others. Each has `fields` maps of a type of their own, beside an open spec."""
    text = {"type": "string"}
    maps = {f"map{n}": {"type": "object", "properties": {f"name{n}": text, "value": text}} for n in range(fields)}
    schema = {"type": "object", "properties": maps | {"spec": {"x-kubernetes-preserve-unknown-fields": True}}}
    version = {"name": "v1alpha2", "served": True, "schema": {"openAPIV3Schema": schema}}
    return [
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"{kind.lower()}s.{group}"},
            "spec": {"group": group, "names": {"kind": kind}, "versions": [version]},
        }
        for group, kind in [("jobset.x-k8s.io", "JobSet"), *(("example.com", f"Kind{n}") for n in range(1, count))]
    ]


def documents(count: int) -> tuple[str, int]:
    return "---\n".join([yaml.safe_dump(as_manifest(samples.jobset()))] * count), 0


def faults(count: int) -> tuple[str, int]:
    """Ten to an object, so that no cap on an object's findings cuts the work short."""
    labels = {f"label-{number}": number for number in range(10)}
    spec = {"containers": [{"name": "a", "image": "a"}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "labels": labels}, "spec": spec}
    return "---\n".join([yaml.safe_dump(pod)] * (count // 10)), count


def syntax_faults(count: int) -> tuple[str, int]:
    head = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n"
    container = "  - name: c{}\n    image: x\n    resources: limits: {{cpu: 1}}\n    args: [a]\n"
    return head + "".join(map(container.format, range(count))), count


def misplaced_keys(count: int) -> tuple[str, int]:
    """One in each pod set."""
    review = json.loads(json.dumps(with_pod_sets(count).review))
    for template in samples.pod_templates(review):
        template["metadata"]["labels"]["k8s.v1.cni.cncf.io/networks"] = "fast"
    return yaml.safe_dump(as_manifest(review)), count


def serving(setting: Setting, small: Case, large: Case) -> list[Use]:
    with setting.usher(small.policy, small.cluster) as first, setting.usher(large.policy, large.cluster) as second:
        costs = compare(setting, [Work(first, small.review), Work(second, large.review)])
        return [Use(cost.cpu_us / 1e6, resident(usher, "VmHWM")) for cost, usher in zip(costs, (first, second))]


def checking(setting: Setting, text: str, findings: int, *flags: str) -> Use:
    command = [str(USHER), "check", "--format=json", *flags, str(setting.write(text.encode(), ".yaml"))]
    peak = setting.write(b"", ".txt")
    runs = [timed("time", "--quiet", "--format=%M", f"--output={peak}", *command) for _ in range(3 * setting.rounds)]
    found = json.loads(runs[0].output)["findings"]
    assert len(found) == findings, f"{len(found)} findings in place of {findings}: {found[:3]}"
    return Use(statistics.median(run.seconds for run in runs), int(peak.read_text()) / 1024)


def loading_queues(setting: Setting, count: int) -> Use:
    policy = setting.write(json.dumps(samples.policy(count)).encode())
    return checking(setting, *documents(1), f"--policy={policy}", "--as=alice", "--as-group=ml")


def loading_definitions(setting: Setting, crds: list[Json]) -> Use:
    objects = {"apiVersion": "v1", "kind": "List", "items": samples.cluster() + crds}
    cluster = setting.write(json.dumps(objects).encode())
    return checking(setting, *documents(1), f"--cluster={cluster}")


def row(name: str, usual: int, small: Use, large: Use) -> Row:
    measured = f"{small.seconds * 1e3:.3g} → {large.seconds * 1e3:.3g} ms, {small.mib:.0f} → {large.mib:.0f} MiB"
    factor = max(large.seconds / small.seconds, large.mib / small.mib)
    return Row(f"{usual:,} → {10 * usual:,} {name}", measured, factor, LINEAR)


def growth(setting: Setting) -> Iterator[Row]:
    served: list[tuple[str, int, Callable[[int], Case]]] = [
        ("pod sets", 4, with_pod_sets),
        ("annotations", 20, with_annotations),
        ("pod sets with 20 annotations for each", 20, with_annotated_pod_sets),
        ("sidecars", 400, with_sidecars),
        ("mounted claims", 400, with_volumes),
        ("ports and variables", 400, with_ports),
        ("affinity terms", 4, with_affinity_terms),
        ("workflow steps", 20, with_workflow_steps),
        ("flavors", 6, lambda count: Case(cluster=samples.cluster(flavors=count))),
        ("CRDs", 100, lambda count: Case(cluster=samples.cluster() + definitions(count))),
        ("queues", 1000, lambda count: Case(policy=samples.policy(count))),
        ("house rules", 20, with_house_rules),
        ("admission policies", 10, with_admission_policies),
    ]
    for name, usual, case in served:
        yield row(f"{name}, a review", usual, *serving(setting, case(usual), case(10 * usual)))
    checked: list[tuple[str, int, Callable[[int], Use]]] = [
        ("queues, loading the policy", 1000, lambda count: loading_queues(setting, count)),
        ("CRDs, loading them", 100, lambda count: loading_definitions(setting, definitions(count))),
        ("types in one CRD, loading it", 1000, lambda count: loading_definitions(setting, definitions(1, count))),
        ("documents in a file", 100, lambda count: checking(setting, *documents(count))),
        ("faults in a file", 1000, lambda count: checking(setting, *faults(count))),
        ("syntax faults in one document", 10, lambda count: checking(setting, *syntax_faults(count))),
        ("misplaced keys in one object", 10, lambda count: checking(setting, *misplaced_keys(count))),
    ]
    for name, usual, use in checked:
        yield row(name, usual, use(usual), use(10 * usual))
