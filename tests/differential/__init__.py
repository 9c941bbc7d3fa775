"""Inputs for the tests that hold usher against the real API server and scheduler.

USHER_SEED and USHER_TRIALS choose other inputs, and more of them, than CI uses.
"""

import json
import os
import random

from tests.e2e.harness import Cluster, Json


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
