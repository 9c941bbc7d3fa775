"""The rows that need a real etcd and kube-apiserver."""

import json
import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack

from bench import samples
from bench.command_line import timed
from bench.load import percentiles
from bench.setting import Setting
from bench.table import Row, Target
from tests.e2e.harness import USHER, Cluster, Json, Release
from tests.e2e.queue_objects import job, queue_chain
from tests.e2e.workloads import owned_by


def only_in(namespace: str) -> Json:
    return {"webhooks": {"namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}}}}


def api_server(setting: Setting) -> Iterator[Row]:
    """Creates take turns between a namespace that no webhook sees and usher's."""
    spec, count = samples.jobset()["request"]["object"]["spec"], 100 * setting.seconds * setting.rounds
    metadata: Json = {"labels": {"kueue.x-k8s.io/queue-name": "training"}}
    jobset = {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": metadata, "spec": spec}
    times: dict[str, list[float]] = {name: [] for name in ("unseen", "ml")}
    with Cluster() as cluster, ExitStack() as stack:
        for namespace in times:
            cluster.apply(json.loads(json.dumps(samples.cluster(nodes=0)).replace('"ml"', f'"{namespace}"')))
        release = stack.enter_context(Release(cluster, only_in("ml")))
        for number in range(count):
            metadata["name"] = f"bench-{number}"  # a generated name that is taken would be validated twice
            for namespace, measured in times.items():
                start = time.perf_counter()
                cluster.api.expect("POST", f"/apis/{jobset['apiVersion']}/namespaces/{namespace}/jobsets", jobset)
                measured.append(time.perf_counter() - start)
        calls = release.pod.metric("usher_admission_requests_total", kind="JobSet", verdict="allow")
        assert calls == count, f"usher allowed {calls:g} calls for {count} creates"
    added = {name: statistics.median(measured) - statistics.median(times["unseen"]) for name, measured in times.items()}
    yield Row("a JobSet's create in the API server, without usher", percentiles(times["unseen"]))
    yield Row("the same with the default chart", f"{percentiles(times['ml'])}; {added['ml'] * 1e3:.2f} ms added")


def audit(setting: Setting) -> Iterator[Row]:
    """Each Job has a pod that no scheduler has taken, and one in ten is above its quota."""
    seconds = []
    with Cluster() as cluster:
        cluster.create_namespace("ml")
        cluster.apply(queue_chain("training"))
        for first, count in ((0, 500), (500, 5_000)):
            for number in range(first, count):
                manifest = job(f"job-{number}", "training", cpu=1 if number % 10 else 9)
                stored = cluster.api.expect("POST", "/apis/batch/v1/namespaces/ml/jobs", manifest)
                pod = {
                    "metadata": {"name": f"pod-{number}"},
                    "spec": manifest["spec"]["template"]["spec"] | {"schedulerName": "none"},
                }
                cluster.api.expect("POST", "/api/v1/namespaces/ml/pods", owned_by(pod, stored))
            runs = [
                timed(USHER, "audit", "-A", "--format=json", f"--kubeconfig={cluster.kubeconfig}")
                for _ in range(setting.rounds)
            ]
            report = json.loads(runs[0].output)
            assert (report["judged"], len(report["stuck"]), report["denied"]) == (count, count, count // 10)
            seconds.append(statistics.median(run.seconds for run in runs))
    measured = f"{seconds[0]:.2f} → {seconds[1]:.2f} s"
    yield Row("500 → 5,000 workloads, usher audit -A", measured, seconds[1] / seconds[0], Target(15, 11, "× usual"))
