"""Reviews, and a policy and a cluster that give every rule something to check them against."""

from tests.commands.serving import captured
from tests.e2e.harness import Json

LEVELS = ["cloud.google.com/gce-topology-block", "cloud.google.com/gce-topology-subblock", "kubernetes.io/hostname"]
ACCELERATOR = "cloud.google.com/gke-accelerator"
GPU_POOL = {"usher.internal/partition": "gpu", ACCELERATOR: "nvidia-h100-80gb"}
RESOURCES = ["cpu", "memory", "nvidia.com/gpu"]
THREE_FAULTS = ["structure/embedded-json", "topology/multiple-modes", "topology/slice"]


def pod_templates(review: Json) -> list[Json]:
    return [role["template"]["spec"]["template"] for role in review["request"]["object"]["spec"]["replicatedJobs"]]


def jobset() -> Json:
    return captured("jobset-create")


def labelled_jobset() -> Json:
    """As a Helm chart under Argo CD leaves it: 33 more keys, none of them known to usher."""
    review = jobset()
    names = ("name", "instance", "version", "component", "part-of", "managed-by")
    labels = [f"app.kubernetes.io/{name}" for name in names] + ["helm.sh/chart", "example.com/cost-center"]
    annotations = ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace", "argocd.argoproj.io/tracking-id"]
    for holder in (review["request"]["object"], *pod_templates(review)):
        holder["metadata"]["labels"] |= dict.fromkeys(labels, "llm-pretrain")
        holder["metadata"]["annotations"] |= dict.fromkeys(annotations, "llm-pretrain")
    return review


def faulty_jobset() -> Json:
    review = jobset()
    workers, evaluator = (template["metadata"]["annotations"] for template in pod_templates(review))
    workers["networking.gke.io/interfaces"] = workers["networking.gke.io/interfaces"].removesuffix("]")
    workers["kueue.x-k8s.io/podset-slice-size"] = "32"
    evaluator["kueue.x-k8s.io/podset-required-topology"] = LEVELS[0]
    return review


def slowest_jobset() -> Json:
    """Each of 5,000 terms has to be held against each node's name. Only the last one suits any node."""
    review = jobset()
    affinity = pod_templates(review)[0]["spec"]["affinity"]["nodeAffinity"]
    terms = affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"]
    terms[:0] = [{"matchExpressions": [{"key": LEVELS[2], "operator": "Gt", "values": [str(n)]}]} for n in range(5000)]
    return review


def faulty_child_pod(user: str) -> Json:
    """A Job's Pod that is allowed only if it passes through."""
    review = captured("pod-create")
    review["request"]["userInfo"]["username"] = user
    metadata = review["request"]["object"]["metadata"]
    metadata["annotations"] = {
        f"kueue.x-k8s.io/podset-{mode}-topology": LEVELS[0] for mode in ("required", "preferred")
    }
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": "finetune", "uid": metadata["uid"], "controller": True}
    metadata["ownerReferences"] = [owner]
    return review


def policy(queues: int = 100) -> Json:
    """Teams of 50 queues. The reviews' user is placed in the very last one."""
    leaves = [{"name": f"project-{number}"} for number in range(49)]
    teams = [
        {"name": f"team-{number}", "accessibleLabels": ["gpu"], "submit": {"groups": ["ml"]}, "children": leaves}
        for number in range(queues // 50)
    ]
    return {
        "apiVersion": "usher.internal/v1alpha1",
        "kind": "Policy",
        "topology": {"levels": LEVELS},
        "queues": {"required": True, "tree": teams, "placement": [f"g:ml:{teams[-1]['name']}.project-48"]},
    }


def _kueue(kind: str, name: str, spec: Json, **metadata: str) -> Json:
    return {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": name, **metadata}, "spec": spec}


def _node(number: int) -> Json:
    name = f"node-{number}"
    place = dict(zip(LEVELS, (f"block-{number // 64}", f"subblock-{number // 8}", name)))
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": GPU_POOL | place},
        "spec": {"taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}]},
        "status": {
            "allocatable": {"pods": "110", "cpu": "207410m", "memory": "1816Gi", "nvidia.com/gpu": "8"},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }


def _namespace_objects() -> list[Json]:
    """What the rules about pods read: a Pod Security level, an account, a quota, a limit range and a bound claim."""

    def core(kind: str, name: str, spec: Json, **more: Json) -> Json:
        return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name, "namespace": "ml"}, "spec": spec} | more

    size, modes = {"storage": "1Ti"}, {"accessModes": ["ReadWriteMany"]}
    reach = {"required": {"nodeSelectorTerms": [{"matchExpressions": [{"key": ACCELERATOR, "operator": "Exists"}]}]}}
    level = {"pod-security.kubernetes.io/enforce": "baseline"}
    return [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "ml", "labels": level}},
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": "ml"}},
        core("ResourceQuota", "cap", {"hard": {f"requests.{resource}": "5P" for resource in RESOURCES}}),
        core("LimitRange", "bounds", {"limits": [{"type": "Container", "max": {"cpu": "200", "memory": "1800Gi"}}]}),
        core("PersistentVolumeClaim", "checkpoints", {"volumeName": "share", "resources": {"requests": size}} | modes),
        core(
            "PersistentVolume", "share", {"capacity": size, "hostPath": {"path": "/a"}, "nodeAffinity": reach} | modes
        ),
    ]


def cluster(nodes: int = 2_000, flavors: int = 1) -> list[Json]:
    """Only the last flavor suits the reviews."""
    labels = [GPU_POOL | {ACCELERATOR: f"model-{number}"} for number in range(flavors - 1)] + [GPU_POOL]
    quotas = [{"name": resource, "nominalQuota": "5P"} for resource in RESOURCES]
    offers = [{"name": f"flavor-{number}", "resources": quotas} for number in range(flavors)]
    groups = [{"coveredResources": RESOURCES, "flavors": offers}]
    return [
        *_namespace_objects(),
        _kueue("LocalQueue", "training", {"clusterQueue": "shared"}, namespace="ml"),
        _kueue("ClusterQueue", "shared", {"namespaceSelector": {}, "resourceGroups": groups}),
        _kueue("Topology", "fabric", {"levels": [{"nodeLabel": level} for level in LEVELS]}),
        *(
            _kueue("ResourceFlavor", f"flavor-{number}", {"nodeLabels": wanted, "topologyName": "fabric"})
            for number, wanted in enumerate(labels)
        ),
        *map(_node, range(nodes)),
    ]
