"""Inputs for the tests that hold usher against the real API server and scheduler.

USHER_SEED and USHER_TRIALS choose other inputs, and more of them, than CI uses.
"""

import json
import os
import random

from tests.e2e.harness import Cluster, Json, wait_until

PODS = "/api/v1/namespaces/ml/pods"


def chance() -> random.Random:
    return random.Random(int(os.environ.get("USHER_SEED", "1")))


def trials(in_ci: int) -> int:
    return int(os.environ.get("USHER_TRIALS", in_ci))


def findings_of(cluster: Cluster, workloads: list[Json], *flags: str) -> list[list[Json]]:
    """For each workload, what `usher check --live` finds."""
    file = cluster.folder / "workloads.yaml"
    file.write_text("".join(f"---\n{json.dumps(workload)}\n" for workload in workloads))
    done = cluster.usher("check", "--live", "--format=json", "-n", "ml", *flags, file, check=False)
    assert done.returncode < 2, done.stderr
    found: list[list[Json]] = [[] for _ in workloads]
    for finding in json.loads(done.stdout)["findings"]:
        found[finding["line"] // 2 - 1].append(finding)
    return found


def bound_pods(cluster: Cluster, jobs: list[Json]) -> list[int]:
    """Runs Jobs that share no node, and leaves the cluster idle again."""
    for manifest in jobs:
        template = manifest["spec"]["template"]
        for _ in range(manifest["spec"]["parallelism"]):
            cluster.api.expect(
                "POST", PODS, template | {"metadata": template["metadata"] | {"generateName": "pod-"}}
            )

    def judged_pods() -> list[Json]:
        pods: list[Json] = cluster.api.expect("GET", PODS)["items"]
        return pods if all(pod["status"].get("conditions") for pod in pods) else []

    bound = [
        pod["metadata"]["labels"]["app"]
        for pod in wait_until(judged_pods, "the scheduler")
        if "nodeName" in pod["spec"]
    ]
    cluster.api.expect("DELETE", f"{PODS}?gracePeriodSeconds=0")
    return [bound.count(manifest["metadata"]["name"]) for manifest in jobs]
